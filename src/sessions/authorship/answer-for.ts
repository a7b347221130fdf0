// Which of the files that changed in a worktree a session answers for at its stop. In doubt, it does.
import type { TrackedChange, WorktreeStatus } from '../../git/changes/status.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Store } from '../../store/store.ts';
import { type Attribution, createAttributor, isBy } from './attribute-change.ts';
import { hasSeenCall, listCalls } from './calls.ts';
import { createHistoryReader, isDeletion, listUncommitted, type SeenVersion } from './history.ts';

interface TurnChanges {
  /** What differs from how it was at `since`. */
  paths: readonly string[];
  since: number;
  status: WorktreeStatus;
  /** Those of `paths` that were committed meanwhile. */
  committed: ReadonlySet<string>;
  /** Those of `paths` that git brought in, unless the session's own call named them. */
  broughtIn: ReadonlySet<string>;
  /** The agent's settings are known to send us the start and the end of every call that can change a file. */
  areCallsSent: boolean;
}

/** Leaves out of the changed paths those that were someone else's doing. */
export function listSessionsChanges(
  store: Store,
  session: string,
  worktree: Pick<Workspace, 'root' | 'gitDirectory'>,
  { paths, since, status, committed, broughtIn, areCallsSent }: TurnChanges,
): string[] {
  if (paths.length === 0) return [];
  const calls = listCalls(store, worktree.root, since).filter((call) => isBy(session, call));
  const named = new Set(calls.flatMap(({ files }) => files));
  const readHistory = createHistoryReader(store, worktree);
  const attribute = createAttributor(store, worktree.root, since);
  const tracked = new Map(status.tracked.map((change) => [change.path, change]));
  const isRecorded = areCallsSent && hasSeenCall(store, session);
  const counts = ({ authors, by }: Attribution): boolean => {
    if (authors.some((author) => isBy(session, author))) return true;
    if (isRecorded) return false;
    // Without records of its own, only evidence against another session clears this one.
    return authors.length === 0 || (by === 'window' && !areCallsSent);
  };
  return paths.filter((path) => {
    if (named.has(path)) return true;
    if (broughtIn.has(path)) return false;
    const versions = listNewVersions(readHistory(path), since, committed.has(path) ? undefined : tracked.get(path));
    return versions.some((version) => counts(attribute(path, version)));
  });
}

/** The versions that were made from `since` on. With the file's status, only those since it was last clean. */
function listNewVersions(history: SeenVersion[], since: number, change: TrackedChange | undefined): SeenVersion[] {
  // Skip a first version that only says the file did not exist yet: that is no deletion.
  const existing = history.filter((version, index) => index > 0 || history.length === 1 || !isDeletion(version));
  const versions = (change ? listUncommitted(existing, change) : existing).filter(({ latest }) => latest >= since);
  const [first] = history;
  if (versions.length > 0 || !first || first.foundAt < since) return versions;
  // The file is new here but has an old time, as after a move of its directory. So it may have come at any moment.
  return [{ ...first, earliest: since, latest: first.foundAt }];
}
