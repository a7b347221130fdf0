// Compares the time of one change with the recorded calls, to tell who may have made it.
import { findWorktree } from '../../git/workspace.ts';
import type { Store } from '../../store/store.ts';
import { readSession } from '../session.ts';
import { listCalls, type ToolCall } from './calls.ts';
import { isDeletion, type SeenVersion } from './history.ts';

export interface Attribution {
  /** The sessions that may have made the change. With none, it is a person's. */
  authors: Author[];
  /** Whether their calls named the file, or only ran at the time. */
  by: 'name' | 'window';
  /** One session made it, and nothing suggests that anyone else had a part. */
  isSure: boolean;
}

type Author = Pick<ToolCall, 'session' | 'actsFor'>;

interface Window extends Author, Pick<ToolCall, 'kind' | 'files' | 'startedAt'> {
  endedAt: number;
  isSure: boolean;
}

// A file system's clock lags behind ours, so a command's first write may seem to come just before it began.
const clockLagMs = 5;
// An agent that was killed leaves its calls open. They count for this long after it was last heard from.
const silenceMs = 3_600_000;

/** Gives a function that attributes the changes made in a worktree from `since` on. */
export function createAttributor(
  store: Store,
  root: string,
  since: number,
): (path: string, version: SeenVersion) => Attribution {
  const windows = [...listCallWindows(store, root, since), ...listJobWindows(store, root, since)];
  return (path, version) => {
    const { earliest, latest, foundAt } = version;
    const running = windows.filter(
      ({ startedAt, endedAt }) => startedAt - clockLagMs <= latest && startedAt <= foundAt && endedAt >= earliest,
    );
    const isNamed = (file: string): boolean => file === path || (isDeletion(version) && path.startsWith(`${file}/`));
    // A call looks at the files that it names before it begins, so what it found then is not its doing.
    const naming = running.filter(({ files, startedAt }) => startedAt < foundAt && files.some(isNamed));
    if (naming.length > 0) return weigh(naming, 'name', ({ isSure }) => isSure);
    const commands = running.filter(({ kind, files }) => kind !== 'edit' && !files.includes(path));
    const holdsIt = ({ isSure, startedAt, endedAt }: Window): boolean =>
      isSure && startedAt - clockLagMs <= earliest && latest <= endedAt;
    return weigh(commands, 'window', holdsIt);
  };
}

export function isBy(session: string, author: Author): boolean {
  return author.session === session || author.actsFor === session;
}

function weigh(windows: Window[], by: Attribution['by'], proves: (window: Window) => boolean): Attribution {
  // The job in which an agent runs is no second author beside that agent.
  const authors = windows.filter(({ session }) => !windows.some(({ actsFor }) => actsFor === session));
  return { authors, by, isSure: new Set(authors.map(({ session }) => session)).size === 1 && authors.some(proves) };
}

function listCallWindows(store: Store, root: string, since: number): Window[] {
  return listCalls(store, root, since).map((call) => ({
    ...call,
    endedAt: call.endedAt ?? (readSession(store, call.session)?.updatedAt ?? 0) + silenceMs,
    isSure: call.endedAt !== null && call.doubt === null && call.kind !== 'background',
  }));
}

/** A conversation's jobs count as its background commands. */
function listJobWindows(store: Store, root: string, since: number): Window[] {
  const sql = `SELECT session, cwd, startedAt, coalesce(settledAt, ?) AS endedAt FROM jobs
    WHERE session NOT LIKE 'repository:%' AND startedAt IS NOT NULL AND (settledAt IS NULL OR (settledAt >= ? AND changed))`;
  return store
    .all<Pick<Window, 'session' | 'startedAt' | 'endedAt'> & { cwd: string }>(sql, Date.now(), since)
    .filter(({ cwd }) => findWorktree(cwd)?.root === root)
    .map((job) => ({ ...job, actsFor: null, kind: 'background', files: [], isSure: false }));
}
