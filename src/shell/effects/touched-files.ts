// The files that a tool call of any class would read or write.
import { basename, dirname, join, resolve } from 'node:path';
import type { Tool } from '../../protocol/event.ts';
import { hasWildcard } from '../../system/glob.ts';
import { limit } from '../../system/limits.ts';
import { listNames, nameFromRoot } from '../../system/path-names.ts';
import { isInside } from '../../system/paths.ts';
import { inspect, readSmallFile } from '../programs/disk.ts';
import { readSearch } from '../programs/search.ts';
import { analyzeCall, type ToolCall } from './analyze-script.ts';
import type { FileEffect } from './step.ts';
import { walkBelow } from './walk-below.ts';

/** A provider's call fits. */
export interface FileCall extends ToolCall {
  paths: readonly string[];
  /** It is a search that shows no lines unless it is asked to. */
  listsNamesByDefault?: boolean;
}

export type Access = 'read' | 'write';

export interface TouchedFile {
  /** The name that was wanted: relative to the root, or absolute if outside. */
  name: string;
  effect: FileEffect;
}

const mostFiles = 100;

/**
 * The first 100 wanted files that a call would read, or would write, move or delete. A file is offered to `isWanted`
 * under each of its names, so that no link gets past. To `load` a file is neither.
 */
export function findTouchedFiles(
  call: FileCall,
  root: string,
  access: Access,
  isWanted: (name: string) => boolean,
): TouchedFile[] {
  const budget = { entries: limit('walkEntries', 20_000) };
  const touched: TouchedFile[] = [];
  for (const effect of listCallEffects(call)) {
    if (effect.kind === 'load' || effect.isTemporary || (effect.kind === 'read') !== (access === 'read')) continue;
    for (const name of listWantedNames(effect, root, isWanted, budget))
      if (touched.push({ name, effect }) === mostFiles) return touched;
  }
  return touched;
}

function* listWantedNames(
  { kind, path, written, below, isMatched }: FileEffect,
  root: string,
  isWanted: (name: string) => boolean,
  budget: { entries: number },
): Generator<string> {
  // Of `$DIR/.env` the name is known, and a glob for any depth can match that.
  if (path === undefined) return yield* [resolve('/', written)].filter(isWanted);
  const allNames = listNames(path, root);
  const staysAtLink = (kind === 'delete' || kind === 'move') && !written.endsWith('/') && allNames.length > 1;
  const paths = staysAtLink ? allNames.slice(0, -1) : allNames;
  const names = paths.map((each) => nameFromRoot(root, each));
  const isDirectory = inspect(path)?.isDirectory() === true;
  const wouldShow = (file: string): boolean => {
    const text = below?.wouldShow && readSmallFile(file);
    return text === undefined || below?.wouldShow?.(text, file) !== false;
  };

  const own = [...names, ...names.flatMap((name) => foldCase(name, root))].find(isWanted);
  const isReached = (): boolean => !isMatched || (below?.admits?.(path) !== false && wouldShow(path));
  if (own !== undefined && !(kind === 'read' && isDirectory) && isReached()) yield own;
  if (!below || !isDirectory || (staysAtLink && paths.at(-1) !== allNames.at(-1))) return;

  const isAbove = isInside(path, root);
  const findName = (file: string): string | undefined => {
    const rest = file.slice(path === '/' ? 1 : path.length + 1);
    return names
      .map((name) => (name === '.' ? rest : isAbove ? nameFromRoot(root, join(name, rest)) : `${name}/${rest}`))
      .find(isWanted);
  };
  const isCandidate = (file: string, isFolder: boolean): boolean =>
    !(kind === 'read' && isFolder) && findName(file) !== undefined;
  for (const file of walkBelow(path, below, isCandidate, budget)) if (wouldShow(file)) yield findName(file) as string;
}

/** The name in lower case, if the disk takes that for the same. A file that exists has its own case in its real path. */
function foldCase(name: string, root: string): string[] {
  const folded = name.startsWith('/') ? join(dirname(name), basename(name).toLowerCase()) : name.toLowerCase();
  return folded !== name && inspect(join(root, '.GIT')) ? [folded] : [];
}

function listCallEffects(call: FileCall): FileEffect[] {
  const { tool, cwd, paths } = call;
  const describe = (kind: FileEffect['kind']): FileEffect[] =>
    paths.map((written) => ({ kind, path: resolve(cwd, written), written }));
  if (tool?.class === 'read' || tool?.class === 'edit') return describe(tool.class);
  if (tool?.class !== 'search') return analyzeCall(call).steps.flatMap(({ effects }) => effects);
  // The other search tools show only names.
  return /grep|^rg$|^$/i.test(tool.name) ? [...describe('read'), ...listSearchToolEffects(call, tool)] : [];
}

/** Every agent's search tool is `rg --hidden`, or close to it. */
function listSearchToolEffects({ cwd, paths, listsNamesByDefault }: FileCall, { input }: Tool): FileEffect[] {
  const fields = Object(input);
  const read = (...keys: string[]): string[] =>
    keys.map((key) => fields[key]).filter((each) => each && typeof each === 'string');
  const [mode = listsNamesByDefault ? 'names' : 'content'] = read('output_mode');
  if (mode !== 'content') return [];
  const globs = read('glob', 'include', 'include_pattern', 'includePattern');
  const args = [
    ...['--hidden', '-e', read('pattern', 'query')[0] ?? ''],
    ...globs.flatMap((glob) => glob.split(/\s+|,(?![^{]*\})/)).map((glob) => `--glob=${glob}`),
    ...read('type').map((type) => `--type=${type}`),
    // Only some of the tools mind case, and those say so with `-i`.
    ...(fields['-i'] || !(listsNamesByDefault || fields.output_mode) ? ['-i'] : []),
    ...(fields.multiline ? ['-U'] : []),
    ...(fields.include_ignored || fields.includeIgnoredFiles || fields.no_ignore ? ['-u'] : []),
  ];
  const { reach } = readSearch({ program: 'rg', args, cwd, input: '' });
  const roots = paths.filter((path) => !hasWildcard(path) && !globs.includes(path));
  return (roots.length > 0 ? roots : ['.']).map((written) => ({
    kind: 'read',
    path: resolve(cwd, written),
    written,
    isMatched: true,
    below: reach,
  }));
}
