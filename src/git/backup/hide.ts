import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathExists, writeFileAtomically } from '../../system/files.ts';
import { git, joinWithNul } from '../run-git.ts';
import type { StagedChanges } from '../staged-changes.ts';
import { type Backup, type Manifest, type Milestone, milestonePath, versionPath } from './backup.ts';
import { copyFile, isSameFile, preserveFile, replaceFile, statIfPresent, syncToDisk } from './file-copies.ts';

/** Puts the staged content in place of each partly staged file, once the person's version is safe on disk. */
export function hideUnstagedWork(backup: Backup, staged: StagedChanges, exposed: string[], runId: string): void {
  const { root } = backup;
  const hidden = staged.partial;
  if (hidden.length + exposed.length === 0) return;
  exportStagedContent(backup, staged);
  for (const path of exposed) copyFile(join(root, path), versionPath(backup, 'original', path));
  const present = hidden.filter((path) => pathExists(join(root, path)));
  for (const path of present) preserveFile(join(root, path), versionPath(backup, 'original', path));
  for (const parent of new Set(present.map(dirname))) syncToDisk(versionPath(backup, 'original', parent));

  const manifest: Manifest = { runId, hidden, exposed, createdDirectories: findMissingParents(root, hidden) };
  writeFileAtomically(milestonePath(backup, 'manifest.json'), JSON.stringify(manifest), 0o600);
  syncToDisk(backup.directory);

  for (const path of hidden) {
    if (!isSameFile(join(root, path), versionPath(backup, 'original', path))) {
      throw new Error(`${path} changed while it was being backed up. Try again.`);
    }
    replaceFile(versionPath(backup, 'staged', path), join(root, path), copyFile);
  }
}

/** Notes what the fixers made of the hidden files, to tell it from later edits. Gives those they left alone. */
export function recordFixes(backup: Backup, hidden: readonly string[]): Set<string> {
  const untouched = new Set<string>();
  for (const path of hidden) {
    const file = join(backup.root, path);
    if (isSameFile(file, versionPath(backup, 'staged', path))) untouched.add(path);
    else if (statIfPresent(file)?.isDirectory() === false) copyFile(file, versionPath(backup, 'fixed', path));
  }
  markMilestone(backup, 'fixers-ended');
  return untouched;
}

export function markMilestone(backup: Backup, milestone: Milestone): void {
  writeFileSync(milestonePath(backup, milestone), '');
}

/** Git writes the files, so they get the line endings, filters and modes of a checkout. */
function exportStagedContent(backup: Backup, { partial, flagged }: StagedChanges): void {
  if (partial.length === 0) return;
  const options = flagged['skip-worktree'].length > 0 ? ['--ignore-skip-worktree-bits'] : [];
  const prefix = `--prefix=${versionPath(backup, 'staged', '.')}/`;
  git(['checkout-index', prefix, ...options, '-z', '--stdin'], { cwd: backup.root, input: joinWithNul(partial) });
}

function findMissingParents(root: string, paths: readonly string[]): string[] {
  const missing = new Set<string>();
  for (const path of paths) {
    for (let parent = dirname(path); !pathExists(join(root, parent)); parent = dirname(parent)) missing.add(parent);
  }
  return [...missing].sort().reverse();
}
