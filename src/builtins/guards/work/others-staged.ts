// Keeps one agent from committing another's files, which `git add -A` would stage along with its own.
import type { Verdict } from '../../../protocol/verdict.ts';
import { isAnotherAtWork, whoChanged } from '../../../sessions/authorship/who-changed.ts';
import { findEnclosingSession } from '../../../sessions/identity/current-session.ts';
import { sessionKey } from '../../../sessions/session.ts';
import { isStoreError, query } from '../../../store/store.ts';
import { debugError } from '../../../system/debug.ts';
import { quoteIfNeeded } from '../../../system/text.ts';
import type { GuardCall } from '../../guard.ts';

/** Refuses an agent's commit of files that only another session changed, while that one is at work. */
export function judgeCommit(call: GuardCall): Verdict {
  const paths = listOthersFiles(call);
  if (paths.length === 0) return {};
  const unstage = `git --literal-pathspecs -C ${quoteIfNeeded(call.workspace.root)} reset -q -- ${paths.map(quoteIfNeeded).join(' ')}`;
  return {
    decision: 'deny',
    reason: `Another agent is still working on ${paths.join(', ')}. Commit only your own files, without \`-a\`. To unstage these:\n  ${unstage}`,
  };
}

function listOthersFiles({ workspace, readStatus, covers }: GuardCall): string[] {
  try {
    // Most commits end here, before a look at the processes or the worktree.
    if (!query((store) => store.get('SELECT 1 FROM file_versions WHERE root = ? LIMIT 1', workspace.root))) return [];
    const committer = findEnclosingSession();
    if (!committer || !query((store) => isAnotherAtWork(store, sessionKey(committer)))) return [];
    const staged = readStatus().tracked.filter(
      ({ path, staged, committed }) =>
        covers(path) && (staged?.id !== committed?.id || staged?.mode !== committed?.mode),
    );
    const authorship = query((store) => whoChanged(store, sessionKey(committer), workspace, staged));
    return staged.map(({ path }) => path).filter((path) => authorship?.get(path)?.owner?.isAtWork);
  } catch (error) {
    if (!isStoreError(error)) throw error;
    debugError("looking for other sessions' files", error);
    return [];
  }
}
