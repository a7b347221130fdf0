import { runGuard } from '../../../builtins/run-guard.ts';
import { readSharedStatus, type WorktreeStatus } from '../../../git/changes/status.ts';
import { readGuardSettings } from '../../match/guard-settings.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';

export async function runBuiltinGuard(name: string, { hook }: Selection, context: RunContext): Promise<ActionResult> {
  const { event, workspace, agent } = context;
  const readStatus = (): WorktreeStatus => readSharedStatus(event);
  const verdict = await runGuard(name, {
    event,
    workspace,
    agent,
    readStatus,
    ...readGuardSettings(hook, workspace.root),
  });
  return { status: verdict.decision === 'deny' ? 'failed' : 'passed', verdict, output: '' };
}
