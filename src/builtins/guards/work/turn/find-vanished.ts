// Finds the work in a checkpoint that is now nowhere: not in its file, another file, the index, a commit or a stash.
// The work is the pairs of neighbouring words that it added, which outlast a formatter and further edits.
import { join } from 'node:path';
import { readContent, type SavedFile } from '../../../../checkpoints/checkpoint.ts';
import { withCheckpoint } from '../../../../checkpoints/find.ts';
import { readComparable } from '../../../../git/backup/unstaged-text.ts';
import { readBlobs } from '../../../../git/repository/blobs.ts';
import { tryGit } from '../../../../git/run-git.ts';
import { createAttributor, isBy } from '../../../../sessions/authorship/attribute-change.ts';
import { createLook, hashBlob } from '../../../../sessions/authorship/look-at-file.ts';
import type { TurnCheckpoint } from '../../../../sessions/turn/turn-checkpoints.ts';
import type { OptionalStore } from '../../../../store/optional-store.ts';
import { statIfPresent } from '../../../../system/files.ts';
import { MiB } from '../../../../system/limits.ts';
import type { GuardCall } from '../../../guard.ts';

export type WatchedTree = Pick<GuardCall, 'workspace' | 'readStatus'>;

export type VanishedFile = Pick<SavedFile, 'path' | 'version'>;

/** A version that its own file no longer accounts for. */
interface Suspect extends VanishedFile {
  blob: string;
  /** The pairs that it added and its file lacks, and how many of those may be missing everywhere. */
  missing: Set<string>;
  allowance: number;
}

// A file's clock is coarse, so one that was written just after the checkpoint can seem older.
const clockSlackMs = 2000;
const comparedBytes = MiB;
const searchedBytes = 16 * MiB;

export function findVanished(
  call: WatchedTree,
  checkpoint: Required<TurnCheckpoint>,
  store: OptionalStore,
): VanishedFile[] {
  const { root } = call.workspace;
  const notes = new Map(checkpoint.notes);
  const since = checkpoint.at - clockSlackMs;
  const suspects = withCheckpoint(call.workspace, checkpoint.id, ({ files }, archive) => {
    const changed = files.filter(
      ({ path, version }) => !notes.get(path)?.isExcused && (version || hasChangedSince(join(root, path), since)),
    );
    const baseIds = changed.flatMap(({ path }) => notes.get(path)?.base ?? []);
    const bases = readBlobs(root, baseIds, searchedBytes);
    return changed.flatMap((file) => {
      const id = notes.get(file.path)?.base;
      const readBase = (): string =>
        id ? (bases.get(id)?.toString('latin1') ?? runGit(root, ['cat-file', 'blob', id])) : '';
      return findSuspect(root, file, Buffer.concat([...readContent(archive, file)]), readBase) ?? [];
    });
  });
  if (suspects.length === 0) return [];

  const sought = new Set(suspects.flatMap(({ missing }) => [...missing]));
  const blobs = new Set<string>();
  for (const text of listOtherTexts(call, since, blobs)) for (const pair of listPairs(text)) sought.delete(pair);
  const vanished = suspects.filter(
    ({ blob, missing, allowance }) => !blobs.has(blob) && missing.intersection(sought).size >= allowance,
  );
  const look = createLook(root, 0);
  const undoneByOwners = store.attempt((transaction) => {
    const attribute = createAttributor(transaction, root, checkpoint.at);
    return vanished.filter(({ path }) => {
      const owner = notes.get(path)?.owner;
      if (!owner) return false;
      const now = look(path, undefined, checkpoint.at);
      const { authors } = attribute(path, { ...now, foundAt: now.seenAt, isBlind: 0 });
      return authors.length > 0 && authors.every((author) => isBy(owner, author));
    });
  });
  return [...new Set(vanished).difference(new Set(undoneByOwners))];
}

function findSuspect(
  root: string,
  { path, version }: SavedFile,
  bytes: Buffer,
  readBase: () => string,
): Suspect | undefined {
  const saved = bytes.toString('latin1');
  const isGone = !statIfPresent(join(root, path));
  const present = isGone ? '' : readComparable(join(root, path));
  // A symlink, or a file that is too large to compare.
  if (present === undefined || (present === saved && !isGone) || saved === '') return undefined;
  const before = readBase();
  const readPairs = (text: string): Set<string> => new Set(listPairs(text.slice(0, comparedBytes)));
  const added = readPairs(saved).difference(readPairs(before));
  const missing = added.difference(readPairs(present));
  // Work that added nothing, such as a deletion, is gone when the file is as it was.
  const isSuspect = added.size > 0 ? missing.size > added.size / 2 : present === before && saved !== before;
  const allowance = added.size > 0 ? Math.floor(added.size / 2) + 1 : 0;
  return isSuspect ? { path, version, blob: hashBlob(bytes), missing, allowance } : undefined;
}

/** The texts to which work may have moved since that time. It adds the ids of the blobs that it meets to `blobs`. */
function* listOtherTexts(call: WatchedTree, since: number, blobs: Set<string>): Generator<string> {
  const { root } = call.workspace;
  const asPatch = [
    '-p',
    '-U1',
    '--text',
    '--full-index',
    '--no-renames',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const stashes = runGit(root, ['rev-list', '--walk-reflogs', '-20', 'refs/stash', '--']).split('\n').filter(Boolean);
  const recent = [`--max-age=${Math.floor(since / 1000)}`, '--all', ...stashes];
  for (const command of [
    ['diff', '--cached', ...asPatch],
    ['log', '-m', '--root', '--format=', ...asPatch, ...recent, '--'],
  ]) {
    const patch = runGit(root, command);
    for (const [, id = ''] of patch.matchAll(/^index \w+\.\.(\w+)/gm)) blobs.add(id);
    yield patch.replace(/^-[^\n]*\n/gm, '').replace(/^(?:diff|index|new file|\+\+\+|@@) [^\n]*|^\+/gm, '');
  }
  const { tracked, untracked } = call.readStatus();
  let room = searchedBytes;
  for (const path of [...tracked.map((change) => change.path), ...untracked]) {
    const text = room > 0 && hasChangedSince(join(root, path), since) && readComparable(join(root, path));
    if (!text) continue;
    room -= text.length;
    yield text;
  }
}

function* listPairs(text: string): Generator<string> {
  let last = '';
  for (const [word] of text.matchAll(/[\w\x80-\xff]+/g)) {
    yield `${last} ${word}`;
    last = word;
  }
}

function hasChangedSince(file: string, time: number): boolean {
  return (statIfPresent(file)?.ctimeMs ?? time) >= time;
}

/** Empty where git fails, as it does without a stash or a commit. */
function runGit(root: string, args: readonly string[]): string {
  return tryGit(args, { cwd: root, maxBytes: searchedBytes }).stdout.toString('latin1');
}
