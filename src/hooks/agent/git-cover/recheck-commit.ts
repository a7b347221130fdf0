// Checks a commit for secrets once it is made. The gate ran before the command, which may have written one since.
import { git } from '../../../git/run-git.ts';
import { fireEvent } from '../../git/fire-event.ts';
import { type CoveredEvent, fireForAgent } from './fire-for-agent.ts';
import { throwawaySettings, withThrowawayIndex } from './throwaway-index.ts';

/** Shows a commit to the guards as if it were about to be made. Returns their refusal, for the model. */
export async function recheckCommit(
  guards: CoveredEvent,
  commit: string,
  deadline: number,
): Promise<string | undefined> {
  const options = { cwd: guards.workspace.root };
  const [parent, merged] = git(['rev-parse', `${commit}^@`], options)
    .toString()
    .split('\n');
  // Skip a merge, since most of its content is other people's.
  if (merged) return undefined;
  const refusal = await withThrowawayIndex(guards.workspace, parent || 'ref: refs/agenthooks/unborn', () => {
    git([...throwawaySettings, 'read-tree', '--reset', commit], options);
    return fireForAgent(guards, (request) => fireEvent({ ...request, content: { mode: 'staged' }, deadline }));
  });
  return (
    refusal && `Commit ${commit.slice(0, 10)} has been made, and must be amended or undone before any push.\n${refusal}`
  );
}
