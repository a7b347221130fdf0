import { runGuard } from '../../../builtins/run-guard.ts';
import { readSharedStatus, type WorktreeStatus } from '../../../git/changes/status.ts';
import { filterFiles } from '../../match/match-files.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';

export async function runBuiltinGuard(name: string, { hook }: Selection, context: RunContext): Promise<ActionResult> {
  const { event, workspace, agent } = context;
  const covers = (path: string): boolean => filterFiles(hook, [path], workspace.root).length > 0;
  const readStatus = (): WorktreeStatus => readSharedStatus(event);
  const verdict = await runGuard(name, { event, workspace, agent, covers, readStatus, options: hook.with ?? {} });
  return { status: verdict.decision === 'deny' ? 'failed' : 'passed', verdict, output: '' };
}
