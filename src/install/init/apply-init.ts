import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { keptFolder } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { PlannedFile } from '../../system/edit/planned-files.ts';
import { writeFileAtomically } from '../../system/files.ts';
import { isInside, makePrivateDirectory, statePath } from '../../system/paths.ts';

/** Copies every original aside, and only then writes the files. Returns where the copies are, if there are any. */
export function applyInit(workspace: Workspace, files: readonly PlannedFile[]): string | undefined {
  const originals = files.filter(({ before }) => before !== undefined);
  const kept = originals.length > 0 ? keepCopies(workspace, originals) : undefined;
  for (const { path, realPath, before, after } of files) {
    // A symlink goes, and what it points at stays.
    if (after === undefined) rmSync(path);
    else if (before === undefined) writeFileSync(path, after, { flag: 'wx' });
    else writeFileAtomically(realPath, after, statSync(realPath).mode & 0o7777);
  }
  return kept;
}

function keepCopies({ root, gitDirectory, commonDirectory }: Workspace, files: readonly PlannedFile[]): string {
  const parent = makePrivateDirectory(gitDirectory ? join(commonDirectory, keptFolder) : statePath('kept'));
  const directory = mkdtempSync(join(parent, 'init-'));
  for (const { path } of files) {
    const name = isInside(commonDirectory, path) ? join('git', relative(commonDirectory, path)) : relative(root, path);
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    copyFileSync(path, join(directory, name));
  }
  return directory;
}
