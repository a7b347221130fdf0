import { readTextIfPresent } from '../../system/files.ts';
import { splitOnNul, tryGit } from '../run-git.ts';
import { findWorktree } from '../workspace.ts';
import type { Changes } from './changes.ts';

/** Adds `merged` to the staged changes, if the commit that this git hook is about is a merge. */
export function markMergedFiles<Staged extends Changes>(root: string, event: string, staged: Staged): Staged {
  const differences = listOtherParents(root, event).flatMap((parent) => {
    const { ok, stdout } = tryGit(['diff-index', '--cached', '--name-only', '-z', parent, '--'], { cwd: root });
    // A parent that cannot be read excuses no file.
    return ok ? [new Set(splitOnNul(stdout))] : [];
  });
  if (differences.length === 0) return staged;
  const paths = [...staged.files, ...(staged.unreachable ?? [])];
  return { ...staged, merged: paths.filter((path) => differences.some((differing) => !differing.has(path))) };
}

/** The ids of the commits that are being merged into HEAD. */
export function listOtherParents(root: string, event: string): string[] {
  // Git writes MERGE_HEAD only after `pre-merge-commit`. Until then, each head is in the name of a variable.
  if (event === 'pre-merge-commit')
    return Object.keys(process.env).flatMap((name) => /^GITHEAD_([0-9a-f]{40,})$/.exec(name)?.[1] ?? []);
  const gitDirectory = findWorktree(root)?.gitDirectory;
  return (gitDirectory && readTextIfPresent(`${gitDirectory}/MERGE_HEAD`)?.match(/^[0-9a-f]{40,}$/gm)) || [];
}
