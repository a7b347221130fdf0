import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statIfPresent } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';
import { startGit } from '../run-git.ts';
import { type Backup, versionPath } from './backup.ts';
import { isExecutable } from './file-copies.ts';
import { spliceDistantEdits } from './splice-edits.ts';

const largestMergeBytes = 256 * MiB;

/** Writes the `merged` version: the person's file, plus what was done to the staged content. False on a conflict. */
export async function mergeVersions(backup: Backup, path: string, changed: string): Promise<boolean> {
  const original = versionPath(backup, 'original', path);
  const base = versionPath(backup, 'staged', path);
  const [originalStats, baseStats, changedStats] = [original, base, changed].map(statIfPresent);
  if (!originalStats?.isFile() || !baseStats?.isFile() || !changedStats?.isFile()) return false;
  if (Math.max(originalStats.size, baseStats.size, changedStats.size) > largestMergeBytes) return false;
  const content = await mergeContent(backup, original, base, changed);
  if (!content) return false;

  let { mode } = originalStats;
  if (isExecutable(changedStats) !== isExecutable(baseStats)) {
    mode = isExecutable(changedStats) ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  }
  const merged = versionPath(backup, 'merged', path);
  mkdirSync(dirname(merged), { recursive: true });
  rmSync(merged, { force: true });
  writeFileSync(merged, content);
  chmodSync(merged, mode);
  return true;
}

async function mergeContent(backup: Backup, original: string, base: string, changed: string) {
  const [ours, common, theirs] = [readFileSync(original), readFileSync(base), readFileSync(changed)];
  if (theirs.equals(common) || theirs.equals(ours)) return ours;
  if (ours.equals(common)) return theirs;
  const spliced = spliceDistantEdits(common, ours, theirs);
  if (spliced) return spliced;
  // Give all three the person's line endings first. Git normalises them, so the staged version may have others.
  const ending = lineEndingOf(ours);
  const others = ending === lineEndingOf(common) ? [base, changed] : [common, theirs].map(convertTo(backup, ending));
  const { ok, stdout } = await startGit(['merge-file', '-p', original, ...others], { cwd: backup.root });
  return ok ? stdout : undefined;
}

function lineEndingOf(content: Buffer): string {
  return content.includes('\r\n') ? '\r\n' : '\n';
}

/** Gives a function that writes content to a scratch file with this line ending, and returns that file's path. */
function convertTo({ directory }: Backup, ending: string): (content: Buffer) => string {
  return (content) => {
    const path = join(directory, `converted-${process.hrtime.bigint()}`);
    writeFileSync(path, content.toString('latin1').replaceAll(/\r?\n/g, ending), 'latin1');
    return path;
  };
}
