// The checkpoints of a session's last turn, one for each worktree that it reached, with which its stop compares them.
import type { Store } from '../../store/store.ts';
import type { SessionPlace } from './changed-files.ts';

export interface TurnCheckpoint {
  /** Absent when there was nothing to save. */
  id?: string;
  at: number;
  /** A stop has compared the worktree with it. An interrupted turn has no stop. */
  hasStopped: boolean;
  /** Only for the files of which there is something to say. */
  notes: [path: string, note: FileNote][];
}

interface FileNote {
  /** The blob that HEAD had. */
  base?: string;
  /** The other session whose own work the file wholly was. */
  owner?: string;
  /** It was the session's own, or its loss has been told. */
  isExcused?: boolean;
}

export function readTurnCheckpoint(store: Store, { session, root }: SessionPlace): TurnCheckpoint | undefined {
  const sql = 'SELECT record FROM turn_checkpoints WHERE session = ? AND root = ?';
  const row = store.get<{ record: string }>(sql, session, root);
  return row && JSON.parse(row.record);
}

export function writeTurnCheckpoint(store: Store, { session, root }: SessionPlace, record: TurnCheckpoint): void {
  store.run('REPLACE INTO turn_checkpoints VALUES (?, ?, ?)', session, root, JSON.stringify(record));
}

export function listCheckpointedRoots(store: Store, session: string): string[] {
  const rows = store.all<{ root: string }>('SELECT root FROM turn_checkpoints WHERE session = ?', session);
  return rows.map(({ root }) => root);
}

export function forgetTurnCheckpoints(store: Store, session: string): void {
  store.run('DELETE FROM turn_checkpoints WHERE session = ?', session);
}
