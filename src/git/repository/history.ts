import { readTextIfPresent } from '../../system/files.ts';
import { askGit } from '../run-git.ts';
import type { Workspace } from '../workspace.ts';

/** Empty before the first commit, and outside a repository. */
export function readHeadCommit(root: string): string {
  return askGit(['rev-parse', '--quiet', '--verify', 'HEAD'], root);
}

/** Empty on a detached HEAD. */
export function readBranch(root: string): string {
  return askGit(['symbolic-ref', '--quiet', 'HEAD'], root).replace(/^refs\/heads\//, '');
}

/**
 * The branch that is checked out or being rebased; empty if there is none. It reads git's files, so that a guard starts
 * no process. Only where refs are in a reftable, and HEAD is a stand-in, does it ask git.
 */
export function readWorkingBranch({ root, gitDirectory }: Workspace): string {
  if (!gitDirectory) return '';
  for (const file of ['HEAD', 'rebase-merge/head-name', 'rebase-apply/head-name']) {
    const named = /refs\/heads\/(.+)/.exec(readTextIfPresent(`${gitDirectory}/${file}`) ?? '')?.[1];
    const branch = named === '.invalid' ? readBranch(root) : named;
    if (branch) return branch;
  }
  return '';
}

/** True when some branch or tag has had one of these files, and the checked-out history never has. */
export function headPredatesFiles(root: string, names: readonly string[]): boolean {
  const touched = (...revisions: string[]): boolean =>
    askGit(['rev-list', '-1', '--full-history', ...revisions, '--', ...names], root) !== '';
  return !touched('HEAD') && touched('--branches', '--remotes', '--tags');
}

/** True when none of these files is in HEAD, or none is on the default branch of `origin`. New worktrees start from those. */
export function areFilesUnpublished(root: string, names: readonly string[]): boolean {
  const lacksThem = (commit: string): boolean => askGit(['ls-tree', commit, '--', ...names], root) === '';
  if (lacksThem('HEAD')) return true;
  const branches = ['HEAD', 'main', 'master'].map((name) => `refs/remotes/origin/${name}`);
  const published = askGit(['for-each-ref', '--count=1', '--format=%(objectname)', ...branches], root);
  return published !== '' && lacksThem(published);
}
