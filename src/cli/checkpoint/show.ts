import { diffCheckpoint } from '../../checkpoints/diff.ts';
import type { Workspace } from '../../git/workspace.ts';
import { openTerminal } from '../../hooks/report/terminal.ts';
import { findEnclosingSession } from '../../sessions/identity/current-session.ts';
import { showControlsInName } from '../../system/control-characters.ts';
import { flattenText, formatTime } from '../../system/text.ts';
import { type JsonOption, printResult } from '../shared/command.ts';
import { createOutputPrinter } from '../shared/print-output.ts';
import { describeLeftOut, reportFailures, summarizeCheckpoint } from './describe.ts';

/** Prints what a checkpoint is and how the present differs from it, and returns the exit code. */
export function printComparison(workspace: Workspace, id: string, paths: string[], options: JsonOption): number {
  const color = !options.json && openTerminal('stdout').hasColor;
  const hidesSecrets = findEnclosingSession() !== undefined;
  const { checkpoint, diff, failed, withheld } = diffCheckpoint(workspace, id, { paths, color, hidesSecrets });
  const { at, root, reason, leftOut } = checkpoint;
  printResult(
    options,
    options.json && {
      ...summarizeCheckpoint(checkpoint),
      diff: diff.toString(),
      failed,
      ...(withheld.length > 0 && { withheld }),
    },
    [
      `Checkpoint ${id}, taken ${formatTime(at)} in ${showControlsInName(root)}: ${flattenText(reason, 400)}`,
      ...leftOut.map(describeLeftOut),
      ...withheld.map((path) => `${showControlsInName(path)} is secret, and is not shown to an agent.`),
      diff.length + failed.length + withheld.length === 0 ? 'Nothing differs from what the files hold now.' : '',
    ],
  );
  if (!options.json) createOutputPrinter()(diff);
  return reportFailures('show', failed);
}
