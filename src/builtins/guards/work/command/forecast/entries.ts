// The uncommitted files of a tree, in the forecast.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readStatus, type TrackedChange, type WorktreeStatus } from '../../../../../git/changes/status.ts';
import { pathExists } from '../../../../../system/files.ts';
import { isCache } from './file-kinds.ts';
import { askGit, type Entry, listFromGit, type Manner, noteRemoved, type Tree, type Version } from './forecast.ts';

/** What HEAD holds. */
export const committed: Version = {};
/** Any other content that is no one's work. */
export const replaceable: Version = {};

const operationFiles = ['MERGE_HEAD', 'rebase-merge', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'SQUASH_MSG'];

export function readEntries(tree: Tree): Map<string, Entry> {
  tree.entries ??= tree.workspace.gitDirectory ? describeStatus(tree) : new Map();
  return tree.entries;
}

export function listEntries(tree: Tree, matches: (path: string) => boolean = () => true): Entry[] {
  return [...readEntries(tree).values()].filter(({ path }) => matches(path));
}

/** Puts other versions in a file's places, and notes those that it removes. */
export function replace(
  tree: Tree,
  entry: Entry,
  next: Pick<Entry, 'index' | 'disk'>,
  manner: Manner = 'discard',
): void {
  noteRemoved(
    tree.forecast,
    ['index' in next ? entry.index : undefined, 'disk' in next ? entry.disk : undefined],
    manner,
  );
  Object.assign(entry, next);
}

/** Makes uncommitted work of what differs between two commits, as a soft reset or a popped stash does. */
export function uncommit(tree: Tree, from: string, to: string): Entry[] {
  const entries = readEntries(tree);
  const added = listFromGit(tree, ['diff-tree', '-r', '-z', '--name-only', '--diff-filter=d', from, to])
    .filter((path) => !entries.has(path))
    .map((path) => ({ path, head: committed, index: committed, disk: { of: { tree, file: { path } } } }));
  for (const entry of added) entries.set(entry.path, { ...entry });
  return added;
}

function describeStatus(tree: Tree): Map<string, Entry> {
  const { workspace, env, forecast } = tree;
  const isOwn = workspace.root === forecast.call.workspace.root && !env;
  const status = isOwn ? forecast.call.readStatus() : readStatus(workspace.root, env);
  const edited = listEditedSinceMerge(tree, status);
  const entries = new Map(status.tracked.map((file) => [file.path, describeChange(tree, file, edited)]));
  for (const path of status.untracked)
    entries.set(path, {
      ...entries.get(path),
      path,
      disk: isCache(path) ? replaceable : { of: { tree, file: { path } } },
    });
  return entries;
}

function describeChange(tree: Tree, file: TrackedChange, edited: Edited | undefined): Entry {
  const { path, staged, hasUnstaged, isConflicted } = file;
  const describe = (place: keyof Edited): Version =>
    edited?.[place].has(path) === false ? {} : { of: { tree, file } };
  const head = file.committed && committed;
  const isIntended = !staged && !head;
  const stagedVersion =
    staged && (staged.id === file.committed?.id ? committed : { ...describe('index'), id: staged.id });
  const index = isConflicted || isIntended ? replaceable : stagedVersion;
  const isPresent = (): boolean => pathExists(join(tree.workspace.root, path));
  const disk = hasUnstaged ? (isPresent() ? describe('disk') : undefined) : index;
  return { path, head, index, disk, isConflicted };
}

type Edited = Record<'index' | 'disk', Set<string>>;

/** During a merge or the like, the paths that are no longer as git left them. The rest of its result is no one's work. */
function listEditedSinceMerge(tree: Tree, { tracked }: WorktreeStatus): Edited | undefined {
  const isUnderWay = operationFiles.some((name) => existsSync(join(tree.workspace.gitDirectory ?? '', name)));
  if (!isUnderWay && !tracked.some(({ isConflicted }) => isConflicted)) return undefined;
  // Where a stash was applied, the result also holds whatever was staged before.
  const doubted = isUnderWay ? [] : tracked.flatMap(({ path, isConflicted }) => (isConflicted ? [] : path));
  // `git diff` would refresh the index, and so write to it.
  const list = (...options: string[]): string[] | undefined =>
    askGit(tree, ['diff-index', '--numstat', '-z', ...options, 'AUTO_MERGE', '--'])
      ?.split('\0')
      .map((record) => record.replace(/^\S+\t\S+\t/, ''))
      .concat(doubted);
  const disk = list();
  return disk && { disk: new Set(disk), index: new Set(list('--cached')) };
}
