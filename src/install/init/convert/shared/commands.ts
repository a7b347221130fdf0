// What can be told about another tool's command from its text.
import { basename } from 'node:path';
import type { Project } from '../../detect/project.ts';
import type { DraftSettings } from '../../draft/draft.ts';

const flags = `(?: +(?:--|-s|-y|--(?:silent|yes|no|no-install|offline|bun)))*`;
const runner = new RegExp(`^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun)(?:${flags} +(?:run|exec|dlx|x))?)${flags} +`);
const scriptCall = new RegExp(
  String.raw`\b(?:npm|pnpm|yarn|bun)${flags}(?: +run(?:-script)?${flags})? +([\w:.-]+)`,
  'g',
);
const checks =
  /^(eslint|oxlint|stylelint|tsc|vue-tsc|jest|vitest|mypy|flake8|shellcheck|cspell|secretlint|markdownlint)$/;
const formatters = /^(prettier|biome|dprint|oxfmt|ruff|black|isort|gofmt|rustfmt|sort-package-json)$/;
const rewriting =
  / --(write|fix|apply|auto-?correct|in-place)\b|(fmt|imports|prettier|gofumpt)\b.* -w\b|\b(sed|perl|clang-format) .*-p?i\b|\brubocop .*-[aA]\b|(^|[\s:])(fmt|format|fix|black|isort|rustfmt)(\s|$)/;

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

/** Whether it asks git for unstaged changes, and stages none itself. */
export function looksAtWorktree(project: Project, command: string): boolean {
  const asks = /\bgit (status|diff(?!.*--(cached|staged)))\b/.test(expandScripts(project, command));
  return asks && !stagesFiles(project, command);
}

export function callsLintStaged(project: Project, command: string): boolean {
  return expandScripts(project, command.replace(/^\s*#.*/gm, '')).includes('lint-staged');
}

/**
 * What a commit's command does to files. Any that is not known may rewrite some, and without `stage: false` that would
 * count as someone's edit, and outrank the person's unstaged work.
 */
export function describeFixing(
  project: Project,
  command: string,
  isStaged = false,
): Pick<DraftSettings, 'fix' | 'stage'> {
  if (isStaged || stagesFiles(project, command)) return { fix: true };
  if (onlyChecks(project, command)) return {};
  const lines = expandScripts(project, command).split(/[\n;&|]/);
  const rewrites = (line: string): boolean =>
    rewriting.test(line) && !/^\s*(#|echo |printf )|--(check|diff|dry-run)\b|:check\b/.test(line);
  return lines.some(rewrites) ? { fix: true, stage: false } : { stage: false };
}

/** Whether it is one call of a well-known linter or formatter. */
export function isKnownTool(project: Project, command: string): boolean {
  const program = nameSoleProgram(project, command);
  return checks.test(program) || formatters.test(program);
}

/** Whether it is known to write no file. */
export function onlyChecks(project: Project, command: string): boolean {
  const [program, text] = [nameSoleProgram(project, command), expandScripts(project, command)];
  if (/ (--(write|fix|apply|update)|-u\b)/.test(text)) return false;
  return checks.test(program) || (formatters.test(program) && / --check\b/.test(text));
}

function nameSoleProgram(project: Project, command: string): string {
  const expanded = expandScripts(project, command).trim();
  return /[\n;&|]/.test(expanded) ? '' : nameCommand(expanded);
}

/** Whether it stages files by itself. */
export function stagesFiles(project: Project, command: string): boolean {
  const staging = /^[^#\n]*(\bgit (add|stage|update-index)\b|\b(lint-staged|nano-staged|pretty-quick .*--staged))/m;
  return staging.test(expandScripts(project, command));
}

/** Whether it asks the person something. */
export function usesTerminal(project: Project, command: string): boolean {
  return /<\s*\/dev\/tty/.test(expandScripts(project, command));
}

/** Wraps a script in parentheses, unless it is one plain command. */
export function groupCommand(script: string): string {
  if (/[\n#]/.test(script)) return `(\n${script.trim()}\n)`;
  return /[;&|]|^(!|exec |exit)/.test(script) ? `( ${script} )` : script;
}
