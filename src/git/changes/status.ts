// What `git status` says of a worktree. In a large one that is the slowest step of a prompt or a stop, so it is shared.
import { limit } from '../../system/limits.ts';
import { git } from '../run-git.ts';

/** All that is uncommitted, by paths from the root. Ignored files, submodules and nested clones are left out. */
export interface WorktreeStatus {
  /** When git was started. */
  at: number;
  /** Absent before the first commit. */
  head?: string;
  /** The files that differ between HEAD, the index and the worktree, deleted ones included. */
  tracked: TrackedChange[];
  untracked: string[];
}

export interface TrackedChange {
  path: string;
  /** Absent where HEAD has no such file. In a conflict, our side. */
  committed?: Blob;
  /** Absent where the index has no such file, only an intent to add it, or a conflict. */
  staged?: Blob;
  /** The worktree differs from the index. */
  hasUnstaged: boolean;
  isConflicted: boolean;
}

export interface Blob {
  id: string;
  /** As git writes it, such as `100644`. */
  mode: string;
}

const options = ['--branch', '--no-ahead-behind', '--untracked-files=all', '--no-renames', '--ignore-submodules=all'];
const statusByEvent = new WeakMap<{ root: string }, WorktreeStatus>();

export function readStatus(root: string, env?: NodeJS.ProcessEnv): WorktreeStatus {
  const status: WorktreeStatus = { at: Date.now(), tracked: [], untracked: [] };
  const output = git(['status', '--porcelain=v2', '-z', ...options], { cwd: root, env, timeoutMs: statusTimeoutMs() });
  const text = output.toString();
  // Splitting would make a second string for each of what may be 100,000 untracked files.
  for (let start = 0, end = text.indexOf('\0'); end >= 0; start = end + 1, end = text.indexOf('\0', start)) {
    if (text[start] === '#') status.head ??= /^# branch\.oid (\w+)$/.exec(text.slice(start, end))?.[1];
    else if (text[start] !== '?') status.tracked.push(parseTracked(text.slice(start, end)));
    else if (text[end - 1] !== '/') status.untracked.push(text.slice(start + 2, end));
  }
  return status;
}

/** The status of an event's worktree. Git is asked once, however many steps of the event want it. */
export function readSharedStatus(event: { root: string }): WorktreeStatus {
  const status = statusByEvent.get(event) ?? readStatus(event.root);
  statusByEvent.set(event, status);
  return status;
}

/** Makes the event's next reader ask git again. Call it when files may have changed. */
export function forgetSharedStatus(event: { root: string }): void {
  statusByEvent.delete(event);
}

/** The tracked changes, and then the untracked files. */
export function listUncommitted({ tracked, untracked }: WorktreeStatus): (TrackedChange | { path: string })[] {
  return [...tracked, ...untracked.map((path) => ({ path }))];
}

export function statusTimeoutMs(): number {
  return limit('snapshotMs', 20_000);
}

/** Reads `1 XY sub mH mI mW hH hI path`, or for a conflict `u XY sub m1 m2 m3 mW h1 h2 h3 path`. */
function parseTracked(record: string): TrackedChange {
  const fields = record.split(' ');
  const isConflicted = fields[0] === 'u';
  const readBlob = (modeField: number, idField: number): Blob | undefined => {
    const [mode = '', id = ''] = [fields[modeField], fields[idField]];
    return Number(mode) === 0 ? undefined : { id, mode };
  };
  return {
    path: fields.slice(isConflicted ? 10 : 8).join(' '),
    committed: isConflicted ? readBlob(4, 8) : readBlob(3, 6),
    staged: isConflicted ? undefined : readBlob(4, 7),
    hasUnstaged: fields[1]?.[1] !== '.',
    isConflicted,
  };
}
