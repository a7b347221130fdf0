import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ListFilter, listCheckpoints } from '../../checkpoints/find.ts';
import { toStoredPath } from '../../checkpoints/select-files.ts';
import { keptFolder } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { showControlsInName } from '../../system/control-characters.ts';
import { listDirectory } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import { warn } from '../../system/stdio.ts';
import { flattenText, formatTime, listSome } from '../../system/text.ts';
import { type JsonOption, printResult } from '../shared/command.ts';
import { type CheckpointSummary, summarizeCheckpoint } from './describe.ts';

const namedFiles = 3;

/** Prints a page of checkpoints, and returns the exit code. The filter's path is as typed. */
export function printCheckpointList(workspace: Workspace, filter: ListFilter, options: JsonOption): number {
  const path = filter.path === undefined ? undefined : toStoredPath(filter.path, workspace.root);
  const { checkpoints, hasMore, problems } = listCheckpoints(workspace, { ...filter, path });
  const summaries = checkpoints.map(summarizeCheckpoint);
  const lines = summaries.map((summary) => describeCheckpoint(summary, workspace));
  const isEmpty = lines.length === 0 && problems.length === 0 && !hasMore;
  printResult(options, summaries, isEmpty ? ['No checkpoints.'] : lines);
  if (hasMore) warn(`these are the latest ${filter.count}. For older ones, raise --limit or name a path.`);
  for (const remark of [...problems, ...mentionKeptFolder(workspace)]) warn(remark);
  return problems.length > 0 && summaries.length === 0 ? 1 : 0;
}

function describeCheckpoint(summary: CheckpointSummary, workspace: Workspace): string {
  const { id, at, reason, files, root, pinned, leftOut } = summary;
  const remarks = [
    pinned && 'pinned',
    leftOut.length > 0 && `${leftOut.length} left out`,
    root !== workspace.root && `in ${displayPath(root)}`,
  ].filter(Boolean);
  const contents = `${listSome(files, namedFiles)}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
  return `${id}  ${formatTime(at)}  ${flattenText(reason)}: ${showControlsInName(contents)}`;
}

/** Before there were checkpoints, a commit set versions aside as plain files, in folders named after the day. */
function mentionKeptFolder({ gitDirectory }: Workspace): string[] {
  const kept = gitDirectory && join(gitDirectory, keptFolder);
  if (!kept || !existsSync(kept) || !listDirectory(kept).some((name) => /^\d{4}-\d\d-\d\d-/.test(name))) return [];
  return [`an earlier version set files aside in ${displayPath(kept)}. They are plain copies, and stay there.`];
}
