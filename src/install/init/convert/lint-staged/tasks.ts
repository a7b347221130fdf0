import { basename, dirname, normalize, relative } from 'node:path';
import picomatch from 'picomatch';
import { findPlaceholders } from '../../../../config/placeholders.ts';
import { quoteIfNeeded } from '../../../../system/text.ts';
import { escapeGlob, type Project } from '../../detect/project.ts';
import { assertValid, type DraftSettings } from '../../draft/draft.ts';
import { expandScripts, isKnownTool, nameCommand, onlyChecks, withoutRunner } from '../shared/commands.ts';
import type { ConvertedHook } from '../shared/conversion.ts';
import { chooseSpelling, dropSpacedAlternatives } from '../shared/globs.ts';
import type { Group, Step } from '../shared/order.ts';
import { findLintStagedConfigs, readLintStagedConfig } from './config.ts';

export interface LintStagedCall {
  event: string;
  id: string;
  command: string;
  /** What each task takes over from the caller. */
  settings?: DraftSettings;
  /** Lines that run before each task. */
  prelude?: string;
}

/** Which files a config governs, and where its tasks run. */
interface Scope {
  directory: string;
  cwd: string;
  /** The directories inside it that have configs of their own. */
  nested: string[];
}

const plainCall =
  /^lint-staged(@\S+)?( +(--|-[qrv]|--(quiet|relative|verbose|no-stash|allow-empty)|(-[pc]|--concurrent|--config)[ =][\w./-]+))*$/;

/** The hooks that do what this call of lint-staged does. Throws unless all of it can be carried over. */
export function convertLintStagedCall(project: Project, call: LintStagedCall): Group {
  // Git gives a pre-commit hook no arguments.
  const bare = call.command.replace(/[ \t]+#.*/, '').replace(/ +"?\$[@*1]"?/, '');
  const command = withoutRunner(expandScripts(project, bare));
  if (call.event !== 'pre-commit' || !plainCall.test(command)) throw new Error('the call has no equivalent');
  const named = / (?:-c|--config)[ =](\S+)/.exec(command)?.[1];
  const sources = named ? [normalize(named)] : findLintStagedConfigs(project);
  const directories = named ? ['.'] : sources.map(dirname);
  if (sources.length === 0) throw new Error('its config was not found');
  if (new Set(directories).size < sources.length) throw new Error('one directory has two configs');
  const isSerial = / (-p|--concurrent)[ =](false|1)\b/.test(command);
  if (isSerial && sources.length > 1) throw new Error('it runs several configs one after another');
  const steps = sources.flatMap((source, index) => {
    const directory = directories[index] ?? '.';
    // lint-staged enters a config's directory only when there are several configs.
    const cwd = sources.length > 1 ? directory : '.';
    const scope = {
      directory,
      cwd,
      nested: directories.filter((other) => other !== directory && isUnder(directory, other)),
    };
    return readLintStagedConfig(project, source).map(([glob, tasks]) => {
      const shared = {
        comment: `From lint-staged: "${glob}" in ${source}.`,
        on: [call.event],
        ...call.settings,
        dir: cwd === '.' ? [] : [escapeGlob(cwd)],
        ...convertGlob(project, glob, scope),
        verbose: / (-v|--verbose)\b/.test(command) || undefined,
        isLintStagedTask: true,
      };
      return convertTasks(tasks, `${call.id} ${source} ${glob}`, (task, id) => {
        const { run, fix } = convertTask(project, task, / (-r|--relative)\b/.test(command));
        const name = (cwd === '.' ? '' : `${basename(cwd)}-`) + nameCommand(task);
        const hook = { id, name, ...shared, run: (call.prelude ?? '') + run, fix };
        assertValid(hook);
        return hook;
      });
    });
  });
  return { mode: isSerial ? 'piped' : 'parallel', steps };
}

/** A glob's list of tasks stops at the first failure. A list inside it runs in parallel. */
function convertTasks(
  tasks: unknown,
  id: string,
  convert: (task: string, id: string) => ConvertedHook,
  mode: Group['mode'] = 'piped',
): Step {
  if (Array.isArray(tasks))
    return { mode, steps: tasks.map((task, index) => convertTasks(task, `${id} ${index}`, convert, 'parallel')) };
  if (typeof tasks !== 'string' || findPlaceholders(tasks).length > 0)
    throw new Error(`${JSON.stringify(tasks)} is not a plain command`);
  return tasks.trim() === 'git add' ? { mode, steps: [] } : convert(tasks, id);
}

function convertTask(project: Project, task: string, isRelative: boolean): { run: string; fix?: boolean } {
  // lint-staged passes absolute paths. A program that we do not know may need them, as when it changes directory.
  const run =
    isKnownTool(project, task) || isRelative
      ? `${quoteTask(task)} {files}`
      : `for file in {files}; do shift; set -- "$@" "$PWD/$file"; done\n${quoteTask(task)} "$@"`;
  // lint-staged stages whatever any task changes.
  return { run, fix: !onlyChecks(project, task) || undefined };
}

function convertGlob(project: Project, glob: string, { directory, cwd, nested }: Scope): DraftSettings {
  if (glob.startsWith('..')) throw new Error(`"${glob}" reaches outside its directory`);
  const pattern = dropSpacedAlternatives(glob);
  const matches = picomatch(pattern, { dot: true, matchBase: !glob.includes('/') });
  // A lone config's paths start at the root, yet it governs only the files in its own directory.
  const reachesOut = cwd !== directory && pattern.includes('/') && !isUnder(directory, pattern);
  const picks = (file: string): boolean => (reachesOut || isUnder(directory, file)) && matches(relative(cwd, file));
  const prefixOf = (path: string): string => (path === '.' ? '' : `${escapeGlob(path)}/`);
  const place = (each: string): string => {
    if (each.includes('/')) return prefixOf(cwd) + each.replace(/^\.\//, '');
    return directory === '.' ? each : `${prefixOf(directory)}**/${each}`;
  };
  const files = /^!(?!\()/.test(pattern)
    ? [`${prefixOf(reachesOut ? '.' : directory)}**`, `!${place(pattern.slice(1))}`]
    : [place(pattern)];
  return {
    files: chooseSpelling(project, glob, picks, [files]),
    exclude: reachesOut ? ['**', `!${prefixOf(directory)}**`] : nested.map((other) => `${prefixOf(other)}**`),
  };
}

function isUnder(directory: string, path: string): boolean {
  return directory === '.' || path.startsWith(`${directory}/`);
}

/** Quotes a task's words. lint-staged uses no shell, so `*`, `$` and `&&` in a task are plain text. */
function quoteTask(task: string): string {
  const words = task.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => quoteIfNeeded(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))).join(' ');
}
