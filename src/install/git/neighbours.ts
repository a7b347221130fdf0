// A hook script may use its neighbours, the other files in its directory. Links keep them in reach once we are wired.
import { join, relative } from 'node:path';
import { isInside } from '../../system/paths.ts';
import type { Layout } from './layout.ts';
import { chainedSuffix } from './shim-script.ts';
import { type HooksDirectory, hasBeenWired, neighbourLink, readChained } from './slots.ts';

/** Links a chained script's former neighbours into its directory, for one that finds them through its own path. */
export function linkNeighbours(directory: HooksDirectory): void {
  const { path, files } = directory;
  const chained = `${path}${chainedSuffix}`;
  const hasScript = files.list(chained).some((name) => readChained(directory, join(chained, name)));
  const neighbours = hasScript ? listNeighbours(directory, path) : [];
  for (const name of files.list(chained)) {
    if (!neighbours.includes(name) && !readChained(directory, join(chained, name))) files.remove(join(chained, name));
  }
  for (const name of neighbours) {
    if (!files.read(join(chained, name))) files.link(join(chained, name), neighbourLink(directory, name));
  }
}

/**
 * Links the neighbours of their hooks into our directory. A script that asks git for the hooks directory is given ours.
 */
export function linkTheirNeighbours({ workspace, files, ours }: Layout, theirs: string): void {
  // Link to the main checkout's files, since a linked worktree may go at any time.
  const source = isInside(workspace.root, theirs) ? join(workspace.mainRoot, relative(workspace.root, theirs)) : theirs;
  for (const name of listNeighbours(ours, source).filter((each) => files.read(join(source, each))?.mode)) {
    const path = join(ours.path, name);
    if (files.read(path)?.mode === 0) files.remove(path);
    if (!files.read(path)) files.link(path, relative(ours.path, join(source, name)));
  }
}

/** The files in a hooks directory that a script may need, where our shims do not stand. */
function listNeighbours(directory: HooksDirectory, path: string): string[] {
  return directory.files
    .list(path)
    .filter((name) => !/\.(sample|legacy|old|lefthook|git-lfs|tmp)$/.test(name) && !hasBeenWired(directory, name));
}
