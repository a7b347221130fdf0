// A fixer that reads a file, thinks for seconds and then writes it, writes over any save in between. So the files are
// looked at while the fixers run. That is by polling: the system's watchers are late on macOS, and slow to close on Linux.
import { debugError } from '../../system/debug.ts';
import { statIfPresent } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';
import { type Backup, exportIndexed, versionPath, worktreePath } from './backup.ts';
import { changeStamp } from './file-copies.ts';
import type { Stamps } from './stamps.ts';
import { hasOwnWords, readComparable } from './unstaged-text.ts';

/** A version that was seen in a file and then written over, and which looks like someone's save. */
export interface OverwrittenSave {
  path: string;
  checkpoint: string | undefined;
}

const [firstLookMs, shortestPauseMs] = [20, 5];
const heldBytes = 100 * MiB;

/** Starts looking. The function that it returns stops that, and checkpoints each version that has been written over. */
export function watchWrites(backup: Backup, before: Stamps): () => OverwrittenSave[] {
  const stamps = new Map(before);
  const seen = new Map<string, string[]>();
  let size = 0;
  const see = (path: string): void => {
    const text = readComparable(worktreePath(backup, path));
    if (text === undefined) return;
    const versions = seen.get(path) ?? [];
    // Drop the last version if this one begins with it: it was seen half written.
    if (versions.length > 0 && text.startsWith(versions.at(-1) ?? '')) size -= versions.pop()?.length ?? 0;
    size += text.length;
    seen.set(path, [...versions, text]);
  };
  const look = (): void => {
    const startedAt = Date.now();
    try {
      for (const [path, last] of stamps) {
        const stamp = changeStamp(worktreePath(backup, path));
        stamps.set(path, stamp);
        if (stamp !== last && size < heldBytes) see(path);
      }
    } catch (error) {
      debugError('looking for saves', error);
    }
    // Spend at most a tenth of the time on this.
    timer = setTimeout(look, Math.max(shortestPauseMs, 10 * (Date.now() - startedAt))).unref();
  };
  let timer = setTimeout(look, firstLookMs).unref();
  return () => {
    clearTimeout(timer);
    for (const path of seen.keys()) if (changeStamp(worktreePath(backup, path)) !== stamps.get(path)) see(path);
    const overwritten = [...seen].filter(([, versions]) => versions.length > 1);
    seen.clear();
    return overwritten.length > 0 ? checkpointOverwritten(backup, new Map(overwritten)) : [];
  };
}

/** The last of each file's versions is the one in the file. An earlier one may be a save, or an earlier fixer's work. */
function checkpointOverwritten(backup: Backup, seen: Map<string, string[]>): OverwrittenSave[] {
  exportIndexed(backup, [...seen.keys()]);
  const saves: OverwrittenSave[] = [];
  for (let turn = 0; ; turn++) {
    const texts = [...seen].flatMap(([path, versions]) =>
      turn < versions.length - 1 ? { path, text: versions[turn] ?? '', final: versions.at(-1) ?? '' } : [],
    );
    if (texts.length === 0) return saves;
    const files = texts.map(({ path, text }) => {
      const mode = statIfPresent(worktreePath(backup, path))?.mode ?? 0o644;
      return { path, source: { bytes: Buffer.from(text, 'latin1'), mode } };
    });
    const checkpoint = backup.checkpoints.save({
      reason: 'written over by a fixer',
      files,
      keeping: 'whole',
      isDurable: true,
    });
    for (const { path, text, final } of texts) {
      const earlier = [versionPath(backup, 'indexed', path), versionPath(backup, 'original', path)];
      if (hasOwnWords(text, [final, ...earlier.map((file) => readComparable(file) ?? '')]))
        saves.push({ path, checkpoint });
    }
  }
}
