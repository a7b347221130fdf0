import { basename, extname } from 'node:path';
import type { ConfiguredHook } from '../../config/config.ts';
import type { DiffFilter } from '../../dispatch/diff/choose-files.ts';
import { createFileFilter } from './match-files.ts';

/** Which files a hook's agent is shown, when it runs in `directory`. `findGuard` names a guard against reading one. */
export function createDiffFilter(
  { files, exclude }: Pick<ConfiguredHook, 'files' | 'exclude'>,
  directory: string,
  root: string,
  findGuard: (path: string) => string | undefined,
): DiffFilter {
  const isMatched = createFileFilter({ files }, root);
  const isLetThrough = createFileFilter({ exclude }, root);
  const names = files?.patterns.map((pattern) => basename(pattern)) ?? [];
  return {
    isWanted: (path) => (directory === '.' || path.startsWith(`${directory}/`)) && isMatched(path),
    isWithheld: (path) => !isLetThrough(path) || findGuard(path) !== undefined,
    isNamed: (path) =>
      names.includes(basename(path)) || (/\.(?:lock|snap)$/.test(path) && names.includes(`*${extname(path)}`)),
  };
}
