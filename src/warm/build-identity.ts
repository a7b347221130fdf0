import { statSync } from 'node:fs';

/** Changes when the file at our path is replaced. Its change time is left out, since a new hard link moves that. */
export function readBuildIdentity(path = process.execPath): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeMs}` : 'gone';
}
