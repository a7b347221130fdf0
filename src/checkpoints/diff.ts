import { rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { copyFile } from '../git/backup/file-copies.ts';
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { tryGit } from '../git/run-git.ts';
import type { Workspace } from '../git/workspace.ts';
import { isSecretFile } from '../secrets/secret-files.ts';
import type { Store } from '../store/store.ts';
import { makePrivateDirectory } from '../system/paths.ts';
import { makeScratchFolder } from '../system/process/scratch.ts';
import type { SavedFile } from './checkpoint.ts';
import { type Checkpoint, withCheckpoint } from './find.ts';
import { type FailedFile, noteFailure } from './restore.ts';
import { findHome, selectFiles } from './select-files.ts';
import { inspectTarget, matchesTarget, Obstacle, writeTarget } from './target-files.ts';

interface Comparison {
  checkpoint: Checkpoint;
  /** From the checkpoint to the present, as `git diff <commit>` would have it. */
  diff: Buffer;
  failed: FailedFile[];
  /** The secret files that were left out. */
  withheld: string[];
}

interface DiffRequest {
  paths: readonly string[];
  color: boolean;
  /** Secret files are left out, and secrets in the others masked. */
  hidesSecrets: boolean;
}

const diffArguments = ['diff', '--no-index', '--no-prefix', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** Compares a checkpoint's files with the present ones, and writes only in a scratch directory. */
export function diffCheckpoint(
  workspace: Workspace,
  id: string,
  { paths, color, hidesSecrets }: DiffRequest,
): Comparison {
  return withCheckpoint(workspace, id, (checkpoint, store) => {
    const home = findHome(checkpoint, workspace);
    const { shown = [], secret = [] } = Object.groupBy(selectFiles(checkpoint, home, paths), ({ path }) =>
      hidesSecrets && isSecretFile(join(home, path)) ? 'secret' : 'shown',
    );
    const versions = Map.groupBy(shown, ({ version }) => version ?? 'checkpoint');
    const failed: FailedFile[] = [];
    const diffs = [...versions].map(([side, files]) => {
      const scratch = makeScratchFolder();
      try {
        const [saved, present] = [
          makePrivateDirectory(join(scratch, side)),
          makePrivateDirectory(join(scratch, 'now')),
        ];
        for (const file of files) noteFailure(failed, file, () => copyIfChanged(store, file, { home, saved, present }));
        return diffFolders(scratch, side, color);
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    });
    const exact = Buffer.concat(diffs);
    const diff = hidesSecrets ? Buffer.from(openSecretsAround(home).mask(exact.toString('latin1')), 'latin1') : exact;
    return { checkpoint, diff, failed, withheld: [...new Set(secret.map(({ path }) => path))] };
  });
}

/** Copies both versions of a file that has changed: the one in `home` to `present`, and the checkpoint's to `saved`. */
function copyIfChanged(store: Store, file: SavedFile, folders: Record<'home' | 'saved' | 'present', string>): void {
  const stats = findPresent(folders.home, file.path);
  if (matchesTarget(store, file, folders.home, stats)) return;
  writeTarget(store, file, folders.saved);
  if (stats) copyFile(join(folders.home, file.path), join(folders.present, file.path), stats);
}

function findPresent(home: string, path: string): Stats | undefined {
  try {
    return inspectTarget(home, path);
  } catch (error) {
    if (error instanceof Obstacle) return undefined;
    throw error;
  }
}

function diffFolders(scratch: string, side: string, color: boolean): Buffer {
  const args = [...diffArguments, color ? '--color' : '--no-color', '--', side, 'now'];
  const { ok, stdout, stderr } = tryGit(args, { cwd: scratch });
  // It also exits 1 for having found a difference.
  if (!ok && stdout.length === 0) throw new Error(`git diff failed: ${stderr}`);
  return stdout;
}
