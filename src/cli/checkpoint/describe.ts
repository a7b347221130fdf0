import type { LeftOutFile } from '../../checkpoints/checkpoint.ts';
import type { Checkpoint } from '../../checkpoints/find.ts';
import type { FailedFile } from '../../checkpoints/restore.ts';
import { showControlsInName } from '../../system/control-characters.ts';
import { warn } from '../../system/stdio.ts';

/** A checkpoint in JSON. */
export interface CheckpointSummary {
  id: string;
  at: number;
  reason: string;
  files: string[];
  root: string;
  pinned: boolean;
  leftOut: LeftOutFile[];
}

const whyLeftOut: Record<LeftOutFile['why'], string> = {
  'too-large': 'it was too large',
  'checkpoint-full': 'the checkpoint was full',
  unreadable: 'it could not be read',
};

export function summarizeCheckpoint({ id, at, reason, files, root, pinned, leftOut }: Checkpoint): CheckpointSummary {
  return { id, at, reason, files: [...new Set(files.map(({ path }) => path))], root, pinned: pinned !== 0, leftOut };
}

export function describeLeftOut({ path, why }: LeftOutFile): string {
  return `Left out, because ${whyLeftOut[why]}: ${showControlsInName(path)}`;
}

/** Names each file that could not be handled, and returns the exit code. */
export function reportFailures(verb: string, failed: readonly FailedFile[]): number {
  for (const { path, why } of failed) warn(`cannot ${verb} ${showControlsInName(path)}: ${showControlsInName(why)}.`);
  return failed.length > 0 ? 1 : 0;
}
