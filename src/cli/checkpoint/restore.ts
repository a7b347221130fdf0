import { type RestoreRequest, restoreCheckpoint } from '../../checkpoints/restore.ts';
import type { Workspace } from '../../git/workspace.ts';
import { showControlsInName } from '../../system/control-characters.ts';
import { pluralize, quoteForShell } from '../../system/text.ts';
import { type JsonOption, printResult } from '../shared/command.ts';
import { describeLeftOut, reportFailures } from './describe.ts';

/** Restores a checkpoint, says what was written and how to undo it, and returns the exit code. */
export function restoreAndReport(workspace: Workspace, request: RestoreRequest, options: JsonOption): number {
  const restoration = restoreCheckpoint(workspace, request);
  const { directory, restored, unchanged, failed, leftOut, undo } = restoration;
  const to = directory === workspace.root ? '' : ` --to ${quoteForShell(directory)}`;
  printResult(options, restoration, [
    ...restored.map((path) => `Restored ${showControlsInName(path)}`),
    ...(unchanged.length > 0 ? [`${pluralize(unchanged.length, 'file')} already matched the checkpoint.`] : []),
    ...leftOut.map(describeLeftOut),
    ...(undo ? [`To bring back what was overwritten: agenthooks checkpoint restore ${undo}${to}`] : []),
  ]);
  return reportFailures('restore', failed);
}
