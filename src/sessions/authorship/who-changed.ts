// Whose work the uncommitted files of a worktree hold. In doubt, it is someone else's.
import type { TrackedChange } from '../../git/changes/status.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Store } from '../../store/store.ts';
import { MiB } from '../../system/limits.ts';
import { isAlive } from '../../system/process/processes.ts';
import { readSession, sessionProcess } from '../session.ts';
import { type Attribution, createAttributor, isBy } from './attribute-change.ts';
import { createHistoryReader, listSeenPaths, listUncommitted, readSurvey, type SeenVersion } from './history.ts';
import { holdsBlob } from './look-at-file.ts';

/** An entry of `WorktreeStatus.tracked`, or for an untracked file just its path. */
type DirtyFile = Pick<TrackedChange, 'path' | 'committed' | 'staged'>;

export interface Authorship {
  /**
   * Set when all that is uncommitted in the file, staged or not, is the asking session's own. It is `window` if some of
   * that is known only to have happened while one of the session's commands ran.
   */
  own?: Attribution['by'];
  /** The other sessions that changed it, or may have. */
  others: OtherSession[];
  /** The one of `others` whose own work it wholly is, if there is such a one. */
  owner?: OtherSession;
}

interface OtherSession {
  /** Its key in the store. */
  session: string;
  /** It is alive, in the middle of a turn, and was heard from in the last 10 minutes. */
  isAtWork: boolean;
}

const atWorkMs = 10 * 60_000;

/**
 * Says whose work each of these files holds, deleted ones included, as `session` sees it. It starts no process and
 * writes nothing, so it also works inside `query`, where the state is read-only.
 */
export function whoChanged(
  store: Store,
  session: string,
  worktree: Pick<Workspace, 'root' | 'gitDirectory'>,
  files: readonly DirtyFile[],
): Map<string, Authorship> {
  const { root } = worktree;
  const readHistory = createHistoryReader(store, worktree, 8 * MiB);
  const seen = readSurvey(store, root)?.isComplete ? undefined : listSeenPaths(store, root);
  const changes = files.map((file) => {
    const history = seen?.has(file.path) === false ? [] : readHistory(file.path);
    return { file, versions: listUncommitted(history, file) };
  });
  const since = changes.reduce((time, { versions }) => Math.min(time, versions[0]?.earliest ?? time), Date.now());
  const attribute = createAttributor(store, root, since);
  const known = new Map<string, OtherSession>();
  const describe = (key: string): OtherSession => {
    const other = known.get(key) ?? { session: key, isAtWork: isAtWork(store, key) };
    known.set(key, other);
    return other;
  };
  return new Map(
    changes.map(({ file, versions }): [string, Authorship] => {
      const attributions = versions.map((version) => attribute(file.path, version));
      const authors = attributions.flatMap((attribution) => attribution.authors);
      const isClear = isAccountedFor(file, versions) && attributions.every(({ isSure }) => isSure);
      const strangers = authors.filter((author) => !isBy(session, author));
      const others = [...new Set(strangers.map((author) => author.session))].map(describe);
      if (isClear && strangers.length === 0)
        return [file.path, { own: attributions.some(({ by }) => by === 'window') ? 'window' : 'name', others }];
      const hasOneOwner = isClear && others.length === 1 && strangers.length === authors.length;
      return [file.path, { others, owner: hasOneOwner ? others[0] : undefined }];
    }),
  );
}

/** Whether these versions are all that has happened to the file since it was clean, in the index too. */
function isAccountedFor({ committed, staged }: DirtyFile, versions: readonly SeenVersion[]): boolean {
  const isStagedKnown =
    !staged || staged.id === committed?.id || versions.some((version) => holdsBlob(version, staged.id));
  return versions.length > 0 && !versions.some(({ isBlind }) => isBlind) && isStagedKnown;
}

/** Without such a session, no file has an `owner` who is at work. */
export function isAnotherAtWork(store: Store, session: string): boolean {
  const sql = 'SELECT key FROM sessions WHERE turnOpen AND updatedAt >= ? AND key != ?';
  return store.all<{ key: string }>(sql, Date.now() - atWorkMs, session).some(({ key }) => isAtWork(store, key));
}

function isAtWork(store: Store, key: string): boolean {
  const session = readSession(store, key);
  if (!session?.turnOpen || session.endedAt !== null || Date.now() - session.updatedAt > atWorkMs) return false;
  const agent = sessionProcess(session);
  return !agent || isAlive(agent);
}
