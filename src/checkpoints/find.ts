import type { Workspace } from '../git/workspace.ts';
import type { Store } from '../store/store.ts';
import { debugError } from '../system/debug.ts';
import { type Archive, describeProblem, listArchives, readArchive } from './archive.ts';
import {
  type CheckpointRow,
  describeDamage,
  type Heading,
  hasWholeManifest,
  identifyClone,
  type Manifest,
  readCheckpoint,
  readManifest,
} from './checkpoint.ts';

export type Checkpoint = Heading & Manifest;

export interface ListFilter {
  /** Those of every clone. */
  all?: boolean;
  /** Only those that name this file, or one in this folder. It is relative to the worktree. */
  path?: string;
  count: number;
}

interface Listing {
  /** Newest first. */
  checkpoints: Checkpoint[];
  hasMore: boolean;
  /** What could not be read, for the person. */
  problems: string[];
}

/** The latest checkpoints of this workspace's clone. Without a path, older ones add nothing to its cost. */
export function listCheckpoints(workspace: Workspace, filter: ListFilter): Listing {
  const rows = new Map<string, CheckpointRow>();
  const problems: string[] = [];
  for (const archive of listArchives(workspace)) {
    try {
      for (const row of readArchive(archive, (store) => selectLatest(store, workspace, filter)) ?? [])
        rows.set(row.id, row);
    } catch (error) {
      problems.push(explainUnreadable(archive, error));
    }
  }
  const page = [...rows.values()].sort((one, other) => other.at - one.at || other.number - one.number);
  const checkpoints = page.splice(0, filter.count).flatMap((row) => {
    if (hasWholeManifest(row)) return { ...row, ...readManifest(row) };
    problems.push(describeDamage(row));
    return [];
  });
  return { checkpoints, hasMore: page.length > 0, problems };
}

/** Runs the work on a checkpoint of any clone, which no pruning can take away meanwhile. Throws if there is none. */
export function withCheckpoint<Result>(
  workspace: Workspace,
  id: string,
  work: (checkpoint: Checkpoint, store: Store) => Result,
): Result {
  const problems: string[] = [];
  for (const archive of listArchives(workspace)) {
    let isFound = false;
    try {
      const result = readArchive(archive, (store) => {
        const row = readCheckpoint(store, id);
        isFound = row !== undefined;
        return row && work({ ...row, ...readManifest(row) }, store);
      });
      if (isFound) return result as Result;
    } catch (error) {
      if (isFound) throw error;
      problems.push(explainUnreadable(archive, error));
    }
  }
  throw missingCheckpoint(id, problems);
}

export function missingCheckpoint(id: string, problems: readonly string[] = []): Error {
  if (problems.length > 0) return new Error(`checkpoint "${id}" was not found, but ${problems.join(' Also, ')}`);
  return new Error(`there is no checkpoint "${id}". See \`agenthooks checkpoint list --all\`.`);
}

export function belongsToClone(checkpoint: Checkpoint, workspace: Workspace): boolean {
  const { cloneId, commonDirectory } = identifyClone(workspace);
  return (cloneId !== null && checkpoint.cloneId === cloneId) || checkpoint.commonDirectory === commonDirectory;
}

/** A query for each way of knowing the clone, since SQLite would answer an OR by sorting all of its checkpoints. */
function selectLatest(store: Store, workspace: Workspace, { all, path, count }: ListFilter): CheckpointRow[] {
  const { cloneId, commonDirectory } = identifyClone(workspace);
  const scopes: [string, string | null][] = all
    ? [['?1 IS NULL', null]]
    : [
        ['cloneId = ?1', cloneId],
        ['commonDirectory = ?1', commonDirectory],
      ];
  // The start of a manifest's entry, up to the quote that would close the path. No name can imitate it.
  const entry = path ? JSON.stringify({ path }).slice(0, -2) : null;
  return scopes.flatMap(([scope, value]) =>
    store.all<CheckpointRow>(
      `SELECT * FROM checkpoints WHERE ${scope} AND (?2 IS NULL OR instr(manifest, ?2 || '"') OR instr(manifest, ?2 || '/'))
       ORDER BY at DESC, number DESC LIMIT ?3`,
      ...[value, entry, count + 1],
    ),
  );
}

function explainUnreadable(archive: Archive, error: unknown): string {
  debugError('reading checkpoints', error);
  const advice = archive.isSetAside ? ' Delete it, or try `sqlite3 <file> .recover`.' : '';
  return `some checkpoints cannot be read: ${describeProblem(archive, error)}.${advice}`;
}
