import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { findPlaceholders } from '../../../config/placeholders.ts';
import { editJsonFile } from '../../../system/edit/json-document.ts';
import { removeItem } from '../../../system/edit/json-edit.ts';
import { quoteIfNeeded } from '../../../system/text.ts';
import { escapeGlob, findFiles, type Project } from '../detect/project.ts';
import { assertValid, type DraftHook } from '../draft/draft.ts';
import { expandScripts, isKnownCheck, nameCommand, withoutRunner } from './commands.ts';
import { isRecord } from './conversion.ts';

const configName = /^(\.lintstagedrc(\.(json|ya?ml|[cm]?[jt]s))?|lint-staged\.config\.[cm]?[jt]s)$/;
const plainCall =
  /^lint-staged( +(--|-[qrv]|--(quiet|relative|verbose|no-stash|allow-empty)|(-p|--concurrent)[ =]\w+))*$/;

export function findLintStagedConfigs(project: Project): string[] {
  const manifests = [...project.manifests].filter(([, manifest]) => 'lint-staged' in manifest);
  return [...manifests.map(([directory]) => join(directory, 'package.json')), ...findFiles(project, configName)];
}

export function callsLintStaged(project: Project, command: string): boolean {
  return expandScripts(project, command).includes('lint-staged');
}

/** The hooks that do what this call of lint-staged does. Throws unless all of it can be carried over. */
export function convertLintStagedCall(project: Project, event: string, command: string): DraftHook[] {
  if (event !== 'pre-commit' || !plainCall.test(withoutRunner(expandScripts(project, command))))
    throw new Error('it calls lint-staged in a way that has no equivalent');
  const sources = findLintStagedConfigs(project);
  const directories = sources.map(dirname);
  if (sources.length === 0) throw new Error('it calls lint-staged, whose config was not found');
  if (new Set(directories).size < sources.length) throw new Error('one directory has two lint-staged configs');
  return sources.flatMap((source) => {
    const directory = dirname(source);
    const prefix = directory === '.' ? '' : `${directory}/`;
    // A file belongs to the nearest config alone.
    const nested = directories.filter((other) => other !== directory && other !== '.' && other.startsWith(prefix));
    return readTasks(project, source).map(([glob, task]) => {
      const hook: DraftHook = {
        name: [directory.split('/').at(-1), nameCommand(task)].join('-'),
        comment: `From lint-staged, in ${source}.`,
        on: [event],
        dir: prefix ? [escapeGlob(directory)] : [],
        files: placeGlob(glob, escapeGlob(prefix)),
        exclude: nested.map((other) => `${escapeGlob(other)}/**`),
        run: `${quoteTask(task)} {files}`,
        // lint-staged stages whatever any task changes.
        fix: isKnownCheck(expandScripts(project, task)) ? undefined : true,
      };
      assertValid(hook);
      return hook;
    });
  });
}

export function removeLintStagedConfigs(project: Project): void {
  for (const source of findLintStagedConfigs(project)) {
    const path = project.path(source);
    if (source.endsWith('package.json')) editJsonFile(project.edits, path, (json) => removeItem(json, ['lint-staged']));
    else project.edits.edit(path, () => undefined);
  }
}

function readTasks(project: Project, source: string): [glob: string, task: string][] {
  if (/\.[cm]?[jt]s$/.test(source)) throw new Error(`${source} is code, which init does not run`);
  const config: unknown = source.endsWith('package.json')
    ? project.manifests.get(dirname(source))?.['lint-staged']
    : parse(project.read(source), { logLevel: 'error' });
  if (!isRecord(config)) throw new Error(`${source} does not map globs to commands`);
  return Object.entries(config)
    .filter(([glob]) => glob !== '$schema')
    .flatMap(([glob, tasks]) =>
      [tasks].flat(2).map((task): [string, string] => {
        if (typeof task === 'string' && findPlaceholders(task).length === 0) return [glob, task];
        throw new Error(`"${glob}" in ${source} is not a plain command`);
      }),
    )
    .filter(([, task]) => task.trim() !== 'git add');
}

function placeGlob(glob: string, prefix: string): string[] {
  if (/^!(?!\()/.test(glob)) return [`${prefix}**`, ...placeGlob(glob.slice(1), prefix).map((each) => `!${each}`)];
  if (!prefix) return [glob];
  return [glob.includes('/') ? prefix + glob.replace(/^\.\//, '') : `${prefix}**/${glob}`];
}

/** Quotes a task's words. lint-staged uses no shell, so `*`, `$` and `&&` in a task are plain text. */
function quoteTask(task: string): string {
  const words = task.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words
    .map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
    .map(quoteIfNeeded)
    .join(' ');
}
