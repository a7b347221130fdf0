// Where the files of one hook are, in a hooks directory that we share with other tools. A hook's slot is the path at
// which our shim belongs.
//
//   <hook>                     our shim, or that of pre-commit or prek
//   <hook>.legacy              our shim, under one of those. They overwrite this file unless theirs is on top
//   <hook>.lefthook, .git-lfs  that tool's hook, which our shim calls. `lefthook uninstall` still finds its own
//   <hook>.lefthook.old        what lefthook had moved to `.old`. It cannot install again while that name is taken
//   ../hooks.chained/<hook>    any other hook, which our shim calls. It keeps its name, its depth and its neighbours
import { basename, join } from 'node:path';
import type { HookFile, HookFiles } from './hook-files.ts';
import { chainedSuffix } from './shim-script.ts';

export interface HooksDirectory {
  path: string;
  files: HookFiles;
  /** Where a hook goes that has no place left. */
  keptPath: string;
  expectsLefthook: boolean;
  /** For the person: each hook that does not run. */
  notes: string[];
}

export type Places = Record<'top' | 'legacy' | 'old' | 'lefthook' | 'git-lfs' | 'dormant' | 'script', string>;

export function placesOf({ path }: HooksDirectory, hook: string): Places {
  const top = join(path, hook);
  return {
    top,
    legacy: `${top}.legacy`,
    old: `${top}.old`,
    lefthook: `${top}.lefthook`,
    'git-lfs': `${top}.git-lfs`,
    dormant: `${top}.lefthook.old`,
    script: join(`${path}${chainedSuffix}`, hook),
  };
}

/** Whether we have been wired into this hook, even if another tool has displaced us since. */
export function hasBeenWired(directory: HooksDirectory, hook: string): boolean {
  const { top, legacy, old, lefthook, script, 'git-lfs': lfs } = placesOf(directory, hook);
  const { read } = directory.files;
  return (
    [top, legacy, old, findSlot(directory, hook)].some((path) => read(path)?.owner === 'us') ||
    [lefthook, lfs].some(read) ||
    readChained(directory, script) !== undefined
  );
}

export function isInPlace(directory: HooksDirectory, hook: string): boolean {
  const file = directory.files.read(findSlot(directory, hook));
  return file?.owner === 'us' && (file.mode & 0o100) !== 0;
}

/** Whether the directory is a symlink. Such a one is tracked or shared, and is never written to. */
export function isLinked({ path, files }: HooksDirectory): boolean {
  return files.read(path)?.link !== undefined;
}

/**
 * Where our shim belongs: the hook's own path, or the name to which another script, such as pre-commit's, renamed it
 * and by which it calls it.
 */
export function findSlot(directory: HooksDirectory, hook: string): string {
  const { files, path } = directory;
  const { top, legacy } = placesOf(directory, hook);
  const { owner, text = '' } = files.read(top) ?? {};
  if (owner !== 'script') return owner === 'legacy-caller' ? legacy : top;
  const code = text.replaceAll(/^\s*#.*/gm, '');
  const isCalled = (name: string): boolean => {
    const suffix = name.startsWith(hook) ? name.slice(hook.length) : undefined;
    const spellings = [`/${name}`, ...(suffix ? ['$0', '$0"', '${0}'].map((self) => self + suffix) : [])];
    const file = spellings.some((spelling) => code.includes(spelling)) ? files.read(join(path, name)) : undefined;
    return file?.owner === 'us' && file.text.includes(`\nhook='${hook}'\n`);
  };
  return join(path, files.list(path).find(isCalled) ?? hook);
}

/** The script at this path in the chained directory. A link to a neighbour does not count. */
export function readChained(directory: HooksDirectory, path: string): HookFile | undefined {
  const file = directory.files.read(path);
  return file?.link === neighbourLink(directory, basename(path)) ? undefined : file;
}

export function neighbourLink({ path }: HooksDirectory, name: string): string {
  return join('..', basename(path), name);
}
