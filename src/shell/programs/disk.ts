// Looks at the paths that a command names. They can be anything, so a failure only means that nothing is known.
import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { errorCode } from '../../system/errors.ts';
import { readRegularFile } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';
import { isKnown } from './words.ts';

export function inspect(path: string): Stats | undefined {
  return attempt(path, () => statSync(path, { throwIfNoEntry: false }));
}

export function listEntries(directory: string): Dirent[] {
  if (!inspect(directory)?.isDirectory()) return [];
  return attempt(directory, () => readdirSync(directory, { withFileTypes: true })) ?? [];
}

/** Undefined for a file of more than 1 MiB. One with no size is not opened, since under `/proc` that could block. */
export function readSmallFile(path: string): string | undefined {
  const size = inspect(path)?.size;
  if (size === undefined || size > MiB) return undefined;
  return size === 0 ? '' : readRegularFile(path);
}

export function findWorktreeRoot(directory: string): string | undefined {
  if (!isKnown(directory)) return undefined;
  if (inspect(join(directory, '.git'))) return directory;
  return directory === '/' ? undefined : findWorktreeRoot(dirname(directory));
}

function attempt<Result>(path: string, look: () => Result): Result | undefined {
  try {
    return isKnown(path) ? look() : undefined;
  } catch (error) {
    debugError("looking at a command's path", errorCode(error));
    return undefined;
  }
}
