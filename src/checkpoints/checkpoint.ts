// A checkpoint is a copy of files that git could not bring back. This file has its record in an archive.
import { findCloneId } from '../config/clone-identity.ts';
import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { checksumOf, readChunk } from './chunks.ts';

/** A symlink's mode, as in git. Its content is its target. */
export const symlinkMode = 0o120000;

export interface SavedFile {
  /** Relative to the worktree. */
  path: string;
  /** Absent for the version in the worktree. */
  version?: 'staged';
  /** Its permissions, or `symlinkMode`. */
  mode: number;
  size: number;
  chunks: number[];
}

export interface LeftOutFile {
  path: string;
  why: 'too-large' | 'checkpoint-full' | 'unreadable';
}

export interface Manifest {
  files: SavedFile[];
  leftOut: LeftOutFile[];
}

/** A clone is known by its id, which follows a move, and by its path, which outlasts `uninstall` and a fresh clone. */
export interface Clone {
  cloneId: string | null;
  commonDirectory: string;
}

export interface Heading extends Clone {
  id: string;
  at: number;
  /** When it was last saved or released. Its age counts from then. */
  usedAt: number;
  pinned: number;
  /** The worktree that it was taken in. */
  root: string;
  reason: string;
}

export interface CheckpointRow extends Heading {
  number: number;
  checksum: number;
  manifest: string;
}

export function identifyClone(workspace: Workspace): Clone {
  return { cloneId: findCloneId(workspace) ?? null, commonDirectory: workspace.commonDirectory };
}

/** Adds a checkpoint whose chunks are stored. */
export function insertCheckpoint(store: Store, heading: Heading, manifest: Manifest): void {
  const { id, at, usedAt, pinned, cloneId, commonDirectory, root, reason } = heading;
  const text = JSON.stringify(manifest);
  const bytes = manifest.files.reduce((sum, { size }) => sum + size, 0);
  store.run(
    'INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, at, usedAt, pinned, bytes, cloneId, commonDirectory, root, reason, checksumOf(text), text],
  );
  store.run(
    'INSERT OR IGNORE INTO uses SELECT (SELECT max(number) FROM checkpoints), value FROM json_each(?)',
    JSON.stringify(manifest.files.flatMap(({ chunks }) => chunks)),
  );
}

/** Deletes a checkpoint, and the chunks that only it used. */
export function deleteCheckpoint(store: Store, number: number): void {
  store.run(
    `DELETE FROM chunks WHERE number IN (SELECT chunk FROM uses WHERE checkpoint = ?1)
       AND NOT EXISTS (SELECT 1 FROM uses WHERE chunk = chunks.number AND checkpoint != ?1)`,
    number,
  );
  store.run('DELETE FROM uses WHERE checkpoint = ?', number);
  store.run('DELETE FROM checkpoints WHERE number = ?', number);
}

export function readCheckpoint(store: Store, id: string): CheckpointRow | undefined {
  return store.get<CheckpointRow>('SELECT * FROM checkpoints WHERE id = ?', id);
}

export function hasWholeManifest({ checksum, manifest }: CheckpointRow): boolean {
  return checksumOf(String(manifest)) === checksum;
}

export function describeDamage({ id }: CheckpointRow): string {
  return `checkpoint ${id} is damaged: its list of files cannot be read.`;
}

export function readManifest(row: CheckpointRow): Manifest {
  if (!hasWholeManifest(row)) throw new Error(describeDamage(row));
  return JSON.parse(row.manifest);
}

/** A saved file's content, in pieces. Throws on reaching one that is damaged. */
export function* readContent(store: Store, { chunks }: SavedFile): Generator<Uint8Array> {
  for (const number of chunks) {
    const bytes = readChunk(store, number);
    if (!bytes) throw new Error('its copy in the checkpoint is damaged');
    yield bytes;
  }
}
