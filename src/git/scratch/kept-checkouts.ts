// The folders that hold scratch checkouts between pushes, in the state directory. One process uses a folder at a time.
import { existsSync, mkdtempSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { listDirectory, resolveRealPath } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { makePrivateDirectory, statePath } from '../../system/paths.ts';
import type { Workspace } from '../workspace.ts';

export interface ClaimedFolder {
  path: string;
  release(): void;
}

const sqliteBusy = 5;
const discardedSuffix = '.discarded';

/** Claims a worktree's kept folder. While another push is using that, it claims a second, and so on. */
export function claimKeptFolder(workspace: Workspace): ClaimedFolder {
  for (let count = 1; ; count++) {
    const path = resolveRealPath(makePrivateDirectory(keptFolder(workspace, count)));
    const release = tryLock(path);
    if (!release) continue;
    utimesSync(path, new Date(), new Date());
    return { path, release };
  }
}

export function keptFolder({ commonDirectory, root }: Workspace, count: number): string {
  return statePath('checkouts', [shortName(commonDirectory), shortName(root), count].join('-'));
}

/** A folder for one push, for when the state directory cannot hold it. */
export function claimTemporaryFolder(): ClaimedFolder {
  const path = resolveRealPath(mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'agenthooks-push-')));
  return { path, release: () => removeFolder(path) };
}

/** Removes the checkouts that no push has used since the cutoff. The caller is not kept waiting for that. */
export function pruneCheckouts(cutoff: number): void {
  const discarded = discardUnused((_, path) => statSync(path).mtimeMs < cutoff);
  if (discarded.length === 0) return;
  process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/rm', ['-rf', ...discarded], { cwd: '/', detached: true, stdio: 'ignore' })
    .on('error', (error) => debugError('removing old scratch checkouts', error))
    .unref();
}

/** Removes the checkouts of all of a clone's worktrees. */
export function removeCheckouts({ commonDirectory }: Workspace): void {
  for (const path of discardUnused((name) => name.startsWith(shortName(commonDirectory)))) removeFolder(path);
}

export function removeFolder(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    debugError(`removing ${path}`, error);
  }
}

/** Renames the chosen folders that are not in use, so that no push finds one half removed. Returns their new paths. */
function discardUnused(isChosen: (name: string, path: string) => boolean): string[] {
  return listDirectory(statePath('checkouts')).flatMap((name) => {
    const path = statePath('checkouts', name);
    if (name.endsWith(discardedSuffix)) return path;
    let release: (() => void) | undefined;
    try {
      release = isChosen(name, path) ? tryLock(path) : undefined;
      if (!release) return [];
      const discarded = `${path}.${Date.now()}${discardedSuffix}`;
      renameSync(path, discarded);
      return discarded;
    } catch (error) {
      debugError(`discarding ${path}`, error);
      return [];
    } finally {
      release?.();
    }
  });
}

/**
 * Locks a folder, and returns what unlocks it. Undefined if another process has it. SQLite is our way to the system's
 * file locks, which end with their process, and hold across sandboxes and containers.
 */
function tryLock(folder: string): (() => void) | undefined {
  const file = join(folder, 'lock');
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file);
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    // The folder may have been discarded since the file was opened.
    if (existsSync(file)) return () => database.close();
  } catch (error) {
    if ((error as { errcode?: number }).errcode !== sqliteBusy) {
      database.close();
      throw error;
    }
  }
  database.close();
  return undefined;
}

function shortName(path: string): string {
  return hashedName(path).slice(0, 10);
}
