import { basename, join } from 'node:path';
import { findPlaceholders } from '../../../config/placeholders.ts';
import { gitEvents, isGitEvent } from '../../../protocol/event-names.ts';
import type { Project } from '../detect/project.ts';
import { assertValid, type DraftHook } from '../draft/draft.ts';
import { expandScripts, nameCommand, rewritesFiles } from './commands.ts';
import { type Conversion, carryOver } from './conversion.ts';
import { callsLintStaged, convertLintStagedCall } from './lint-staged.ts';

const preamble = /^#!.*\n|^\..*\/_\/husky\.sh"?[ \t]*$/gm;
const controlFlow = /^\s*(if|for|while|until|case|cd|exit|exec|export|source|trap|set \+e|\.)\s|^\s*\w+=|[\\{(|&]$|<</;

/** husky's scripts, each named after its event, and the config of husky 4. */
export function findHuskyFiles(project: Project): string[] {
  const manifest = project.manifests.get('.');
  const named = /\bhusky(?: +install)? +(?!install\b)([\w./-]+)/.exec(manifest?.scripts?.prepare ?? '')?.[1];
  const nested = project.files.flatMap((file) => /^(.+\/\.husky)\/[^/]+$/.exec(file)?.[1] ?? []);
  const directory = [named, '.husky', ...nested].find((each) => each && project.has(each));
  const scripts = directory ? gitEvents.map((event) => join(directory, event)) : [];
  const old = project.files.filter((file) => /^(\.huskyrc|husky\.config\.)/.test(file));
  return [...scripts, ...old, ...(manifest?.husky ? ['package.json'] : [])].filter((file) => project.has(file));
}

export function convertHusky(project: Project): Conversion | undefined {
  const sources = findHuskyFiles(project);
  const conversion: Conversion = { tool: 'husky', hooks: [], leftovers: [] };
  for (const source of sources) {
    const isCarried = carryOver(conversion, source, () => {
      if (!isGitEvent(basename(source))) throw new Error('it is in the format of husky 4');
      return convertScript(project, basename(source), project.read(source));
    });
    if (isCarried) project.edits.edit(project.path(source), () => undefined);
  }
  return sources.length > 0 ? conversion : undefined;
}

/**
 * Converts a script into one hook, because each line may count on the one before. Only a call of lint-staged splits it.
 */
function convertScript(project: Project, event: string, script: string): DraftHook[] {
  if (/^#!(?!.*[/ ]sh\b)/.test(script) && !/^#!.*bash/.test(script)) throw new Error('it is not a shell script');
  const body = script.replace(preamble, '').trim();
  if (/\$\{?0|BASH_SOURCE/.test(body)) throw new Error('it uses its own path');
  if (/^#!.*bash/.test(script) && /\[\[|<<<|<\(|=\(|pipefail|\bfunction /.test(body)) throw new Error('it needs bash');
  if (findPlaceholders(body).length > 0) throw new Error('it holds braces that would become a placeholder');
  const isCall = (line: string): boolean => isCode(line) && callsLintStaged(project, line);
  const lines = body.split('\n');
  if (!lines.some(isCall)) return wrapLines(project, event, lines);
  if (lines.some((line) => isCode(line) && controlFlow.test(line)))
    throw new Error('its call of lint-staged depends on the rest of the script');
  const steps = lines.flatMap((line) => (isCall(line) ? line.split(/ *&& */) : line));
  const at = steps.findIndex(isCall);
  if (steps.findLastIndex(isCall) !== at || steps.some((step) => isCode(step) && controlFlow.test(step)))
    throw new Error('it calls lint-staged in a way that has no equivalent');
  return [
    // What came first may prepare for the tasks, so it becomes a fixer: only those keep their order.
    ...wrapLines(project, event, steps.slice(0, at)).map((hook) => ({ ...hook, fix: true })),
    ...convertLintStagedCall(project, event, steps[at] ?? ''),
    ...wrapLines(project, event, steps.slice(at + 1)),
  ];
}

function wrapLines(project: Project, event: string, lines: readonly string[]): DraftHook[] {
  const [first, second] = lines.filter(isCode);
  if (first === undefined) return [];
  const isOneCommand = second === undefined && !first.includes(';');
  // husky runs its scripts with `sh -e`.
  const run = isOneCommand ? first.trim() : `set -e\n${lines.join('\n').trim()}\n`;
  const fix = (event === 'pre-commit' && rewritesFiles(expandScripts(project, run))) || undefined;
  const hook = { name: isOneCommand ? nameCommand(first) : event, on: [event], run, fix };
  assertValid(hook);
  return [hook];
}

function isCode(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}
