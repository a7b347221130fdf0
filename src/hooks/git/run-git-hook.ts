import { readConcurrency } from '../../config/config.ts';
import { findingsGate } from '../../config/reviews.ts';
import { payloadLimit } from '../../detach/handoff.ts';
import { findTemporaryIndex } from '../../git/changes/temporary-index.ts';
import { findWorktree, type Workspace } from '../../git/workspace.ts';
import type { GitEventName } from '../../protocol/event-names.ts';
import { readStdin, warn } from '../../system/stdio.ts';
import { attendReviews } from '../background/review/attend-reviews.ts';
import { followRebase } from '../background/review/event-commits.ts';
import { hasPassed } from '../report/report-run.ts';
import { openTerminal } from '../report/terminal.ts';
import { hooksWithStdin, listEventChanges } from './event-changes.ts';
import { type EventContent, fireEvent } from './fire-event.ts';
import { firePush } from './fire-push.ts';
import { recoverAndTell } from './hidden-work.ts';
import { loadAndRecordIdleHooks } from './idle-record.ts';
import { isCommitGate } from './run-on-staged.ts';

/** Mends git's wiring if another tool has changed it. Gives what the person should be told. */
export type KeepWiring = (workspace: Workspace, isInShim?: boolean) => Promise<string[]>;

/** What a shim calls. Returns the exit code for git. */
export async function runGitHook(
  event: GitEventName,
  args: readonly string[],
  hasLookAhead: boolean,
  keepWiring: KeepWiring,
): Promise<number> {
  const workspace = findWorktree('.');
  if (!workspace?.gitDirectory) return 0;
  const { root, gitDirectory } = workspace;
  const stdin = hooksWithStdin.includes(event) ? readHookInput(event) : Buffer.alloc(0);
  const hasRecovered = await recoverAndTell({ root, gitDirectory });
  if (hasRecovered && isCommitGate(event) && findTemporaryIndex({ root, gitDirectory })) {
    warn('git chose what to commit before that work was back. Run the command again.');
    return 1;
  }
  for (const notice of await keepWiring(workspace, true)) warn(notice);
  const config = loadAndRecordIdleHooks(workspace);
  const isNews =
    config.notices.length > 0 && (await import('./first-telling.ts')).isFirstTelling(gitDirectory, config.notices);
  for (const notice of isNews ? config.notices : []) warn(notice);

  const request = {
    provider: 'git',
    name: event,
    workspace,
    hooks: followRebase(config.hooks, event, args),
    background: { mode: 'detach', concurrency: readConcurrency(config) },
    args,
    stdin,
    terminal: openTerminal('stderr'),
  } as const;
  const content: EventContent = isCommitGate(event)
    ? { mode: 'staged', hasLookAhead }
    : { mode: 'worktree', listChanges: () => listEventChanges(root, { event, args, stdin: stdin.toString() }) };
  const attend = (): Promise<void> => attendReviews(workspace, config.hooks, { event, args, stdin: stdin.toString() });
  // This goes first, since a review's worker would compete with it for a core.
  if (event !== 'pre-push') await attend();
  const results = await (event === 'pre-push' ? firePush(request) : fireEvent({ ...request, content }));
  // Where `open-findings` ran, it has already reported the findings.
  if (event === 'pre-push' && !results.some(({ hook, skipped }) => hook.guard === findingsGate && !skipped))
    await attend();
  return results.every(hasPassed) ? 0 : 1;
}

function readHookInput(event: string): Buffer {
  const { bytes, overLimit } = readStdin(payloadLimit());
  if (overLimit) throw new Error(`git's input to ${event} is over the payload limit of 32 MiB.`);
  return bytes;
}
