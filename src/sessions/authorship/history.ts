// The versions in which each uncommitted file has been seen, oldest first. The sessions of a worktree share them. A file
// is looked at before and after a call that names it, and in the survey at each prompt and stop.
import { hasBackups, listHiddenWork } from '../../git/backup/recover.ts';
import type { TrackedChange, WorktreeStatus } from '../../git/changes/status.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Store } from '../../store/store.ts';
import { limit, MiB } from '../../system/limits.ts';
import { createLook, type FileVersion, holdsBlob, missing } from './look-at-file.ts';

export interface SeenVersion extends FileVersion {
  /** Absent until it is stored. */
  id?: number;
  /** When it was first seen. A call that began later did not make it, however coarse the file's own time is. */
  foundAt: number;
  /** Nothing is known of what the file held before, so it may hold anyone's work. */
  isBlind: 0 | 1;
}

interface Survey {
  at: number;
  /** Every uncommitted file was looked at, so one without a history was clean then. */
  isComplete: 0 | 1;
}

type Place = Pick<Workspace, 'root' | 'gitDirectory'>;

export function readSurvey(store: Store, root: string): Survey | undefined {
  return store.get<Survey>('SELECT at, isComplete FROM surveys WHERE root = ?', root);
}

/** The paths that have a history. */
export function listSeenPaths(store: Store, root: string): Set<string> {
  const rows = store.all<{ path: string }>('SELECT DISTINCT path FROM file_versions WHERE root = ?', root);
  return new Set(rows.map(({ path }) => path));
}

/** Gives a function that lists a file's versions, ending in the one on disk now. It stores nothing. */
export function createHistoryReader(store: Store, place: Place, room?: number): (path: string) => SeenVersion[] {
  const { root } = place;
  const survey = readSurvey(store, root);
  const look = createLook(root, room);
  const hidden = listHiddenFiles(place);
  return (path) => {
    const stored = store.all<SeenVersion>(
      'SELECT * FROM file_versions WHERE root = ? AND path = ? ORDER BY id',
      root,
      path,
    );
    const last = stored.at(-1);
    if (last && hidden.has(path)) return stored;
    const now = look(path, last, survey?.at ?? 0);
    if (last?.content === now.content && last.isExecutable === now.isExecutable)
      return stored.with(-1, { ...last, stamp: now.stamp, seenAt: now.seenAt });
    // A file that is older than the survey has been moved here with its directory, or its commit has been undone.
    const wasClean = survey?.isComplete && now.latest >= survey.at && !hidden.has(path);
    // A file's own time is coarse, and the change surely came after it was last seen.
    const earliest = Math.max(now.earliest, last ? last.seenAt + 1 : 0);
    const times = { earliest, latest: Math.max(now.latest, earliest) };
    return [...stored, { ...now, ...times, foundAt: now.seenAt, isBlind: last || wasClean ? 0 : 1 }];
  };
}

/** Looks at files, and adds each new version to its history. Returns the histories. */
export function observeFiles(
  store: Store,
  place: Place,
  paths: readonly string[],
  room?: number,
): Map<string, SeenVersion[]> {
  if (paths.length === 0) return new Map();
  const readHistory = createHistoryReader(store, place, room);
  const histories = new Map(paths.map((path) => [path, readHistory(path)]));
  const sql = `INSERT INTO file_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET stamp = excluded.stamp, seenAt = excluded.seenAt`;
  for (const [path, history] of histories) {
    for (const { id, content, stamp, isExecutable, earliest, latest, foundAt, seenAt, isBlind } of history.slice(-1)) {
      const values = [content, stamp, isExecutable, earliest, latest, foundAt, seenAt, isBlind];
      store.run(sql, id ?? null, place.root, path, ...values);
    }
  }
  return histories;
}

/**
 * Looks at every uncommitted file, and forgets those that are clean again. Of a list that is too long, it takes only the
 * files that have a history.
 */
export function surveyWorktree(store: Store, place: Place, { at, tracked, untracked }: WorktreeStatus): void {
  const { root } = place;
  // While a commit hides work, git calls some files clean that are not.
  if (listHiddenFiles(place).size > 0) return;
  const seen = listSeenPaths(store, root);
  const lists = [tracked.map(({ path }) => path), untracked];
  const isShort = (paths: readonly string[]): boolean => paths.length <= limit('surveyFiles', 1000);
  const listSeen = (paths: string[]): string[] => (seen.size > 0 ? paths.filter((path) => seen.has(path)) : []);
  const dirty = lists.flatMap((paths) => (isShort(paths) ? paths : listSeen(paths)));
  observeFiles(store, place, dirty, 2 * MiB);
  // A file that a call has looked at since git did may be dirty by now.
  const forget = `DELETE FROM file_versions WHERE root = ?1 AND path = ?2
    AND (SELECT max(seenAt) FROM file_versions WHERE root = ?1 AND path = ?2) < ?3`;
  for (const path of seen.difference(new Set(dirty))) store.run(forget, root, path, at);
  const sql =
    'INSERT INTO surveys VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET at = ?2, isComplete = ?3 WHERE at < ?2';
  store.run(sql, root, at, Number(lists.every(isShort)));
}

/** Forgets the worktrees where nothing has been seen since the cutoff. A history goes whole, or it would mislead. */
export function pruneHistories(store: Store, cutoff: number): void {
  store.run('DELETE FROM surveys WHERE at < ?', cutoff);
  const sql = `DELETE FROM file_versions WHERE root NOT IN (SELECT root FROM surveys)
    AND (root, path) IN (SELECT root, path FROM file_versions GROUP BY root, path HAVING max(seenAt) < ?)`;
  store.run(sql, cutoff);
}

/** The versions since the file was last as HEAD has it, so a commit or a revert starts it afresh. */
export function listUncommitted(
  history: readonly SeenVersion[],
  { committed }: Pick<TrackedChange, 'committed'>,
): SeenVersion[] {
  const clean = history.slice(0, -1).findLastIndex((version) => holdsBlob(version, committed?.id ?? missing));
  return history.slice(clean + 1);
}

export function isDeletion({ content }: FileVersion): boolean {
  return content === missing;
}

/** The files that show their staged content for as long as a commit's hooks run. */
function listHiddenFiles({ root, gitDirectory }: Place): Set<string> {
  if (!gitDirectory || !hasBackups({ root, gitDirectory })) return new Set();
  return new Set(listHiddenWork({ root, gitDirectory }).flatMap(({ files }) => files));
}
