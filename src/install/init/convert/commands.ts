// What can be told about another tool's command from its text.
import { basename } from 'node:path';
import type { Project } from '../detect/project.ts';

const runner = /^(?:(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun)(?: +(?:run|exec|dlx|x))?) +(?:-\S+ +)*)?/;
const scriptCall = /\b(?:npm|pnpm|yarn|bun) +(?:-\S+ +)*(?:run(?:-script)? +)?(?:-\S+ +)*([\w:.-]+)/g;
const writingFlag = /--(write|fix|apply)\b|\bgit add\b/;

/** `npx --no -- eslint .` becomes `eslint .`. */
export function withoutRunner(command: string): string {
  return command
    .trim()
    .replace(runner, '')
    .replace(/^(\.\/)?node_modules\/\.bin\//, '');
}

export function nameCommand(command: string): string {
  return basename(withoutRunner(command).split(/\s/)[0] ?? '');
}

/** The command with the root package.json's scripts in place of their calls. For reading, never for running. */
export function expandScripts(project: Project, command: string, depth = 4): string {
  const scripts = project.manifests.get('.')?.scripts ?? {};
  if (depth === 0) return command;
  return command.replace(scriptCall, (call, name: string) =>
    Object.hasOwn(scripts, name) ? expandScripts(project, String(scripts[name]), depth - 1) : call,
  );
}

export function rewritesFiles(command: string): boolean {
  return writingFlag.test(command) || (/\b(fmt|format|black|rustfmt)\b/.test(command) && !/check|--diff/.test(command));
}

export function isKnownCheck(command: string): boolean {
  const checks = /^(eslint|stylelint|tsc|vue-tsc|jest|vitest|mypy|flake8|shellcheck|cspell|secretlint)$/;
  return !rewritesFiles(command) && (checks.test(nameCommand(command)) || /\s--check\b/.test(command));
}
