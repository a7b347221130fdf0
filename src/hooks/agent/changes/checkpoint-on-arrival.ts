// A prompt checkpoints only its own worktree. Any other gets its checkpoint when the turn's first call reaches it.
import { readSharedStatus } from '../../../git/changes/status.ts';
import { listCheckpointedRoots } from '../../../sessions/turn/turn-checkpoints.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { readGuardSettings } from '../../match/guard-settings.ts';
import type { Exchange } from '../decode/exchange.ts';
import { survey } from './compare-worktree.ts';

export async function checkpointOnArrival(view: Exchange): Promise<void> {
  const { event, hooks, notices, session, store, workspace } = view;
  const hook = hooks.find(({ guard }) => guard === 'protect-work');
  if (!hook || hook.with?.checkpoints === false || !workspace.gitDirectory) return;
  const roots = store.attempt((transaction) => listCheckpointedRoots(transaction, session)) ?? [];
  // With no root at all, no prompt has started a turn, so no stop would use the checkpoint.
  if (roots.length === 0 || roots.includes(workspace.root)) return;
  try {
    const { checkpointTurn } = await import('../../../builtins/guards/work/turn/watch-turn.ts');
    survey(view);
    const { covers } = readGuardSettings(hook, workspace.root);
    checkpointTurn({ workspace, covers, readStatus: () => readSharedStatus(event) }, view, 'before an agent came here');
  } catch (error) {
    debugError('checkpointing another worktree', error);
    notices.push(`No checkpoint could be taken of ${workspace.root}: ${describeError(error)}`);
  }
}
