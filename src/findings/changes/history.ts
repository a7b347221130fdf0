import { readHeadCommit, readWorkingBranch } from '../../git/repository/history.ts';
import { git, inGitDirectory, tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';
import { hasRepository, type Ledger, type Tip } from '../ledger/ledger.ts';

export interface Commit {
  id: string;
  subject: string;
  /** In seconds. */
  authoredAt: number;
  committedAt: number;
  parents: string[];
}

/** One commit that replaced another. */
export interface Rewrite {
  id: string;
  old: string;
}

const listing = ['rev-list', '--ignore-missing', '--encoding=UTF-8', '--format=%x00%H %at %ct %P%x00%s'];
const reflogEntries = 200;

/** During a rebase, the branch as it was before. */
export function readHeadTip(workspace: Workspace): Tip {
  const { root, gitDirectory } = workspace;
  const branch = readWorkingBranch(workspace);
  return branch || !gitDirectory ? tipOfBranch(branch) : { revision: readHeadCommit(root), branch };
}

export function tipOfBranch(branch: string): Tip {
  return { revision: branch && `refs/heads/${branch}`, branch };
}

/** The latest commits of a tip, newest first. */
export function readHistory(ledger: Ledger, { revision }: Tip, count: number): Commit[] {
  if (revision === '' || !hasRepository(ledger)) return [];
  return parseCommits(git([...listing, `--max-count=${count}`, revision, '--'], inGitDirectory(ledger.directory)));
}

/** Those of the commits that still exist, and are in the history of one of these revisions. */
export function keepReachable({ directory }: Ledger, ids: readonly string[], revisions: readonly string[]): Commit[] {
  if (ids.length === 0) return [];
  const options = { ...inGitDirectory(directory), input: `${ids.join('\n')}\n` };
  const outside = git(['rev-list', '--ignore-missing', '--stdin', '--not', ...revisions, '--'], options).toString();
  const unreachable = new Set(outside.split('\n'));
  return parseCommits(git([...listing, '--no-walk=unsorted', '--stdin'], options)).filter(
    ({ id }) => !unreachable.has(id),
  );
}

/** The recent amends in a ref's reflog, oldest first. Git writes that even where no hook runs. */
export function readAmends(directory: string, ref: string): Rewrite[] {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', `-${reflogEntries}`, ref, '--'];
  const entries = tryGit(args, inGitDirectory(directory)).stdout.toString().split('\n');
  const amends = entries.flatMap((entry, index) => {
    const [id, old] = [/^(\w+) commit \(amend\)/.exec(entry)?.[1], entries[index + 1]?.split(' ')[0]];
    return id && old ? { id, old } : [];
  });
  return amends.reverse();
}

export function isAncestor(history: readonly Commit[], ancestor: string, descendant: string): boolean {
  const parents = new Map(history.map(({ id, parents }) => [id, parents]));
  const reached = new Set(parents.get(descendant));
  for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
  return reached.has(ancestor);
}

function parseCommits(output: Buffer): Commit[] {
  return [...output.toString().matchAll(/\0(\w+) (\d*) (\d*) ([^\0]*)\0([^\n]*)/g)].map(
    ([, id = '', authoredAt, committedAt, parents = '', subject = '']) => ({
      ...{ id, subject, authoredAt: Number(authoredAt), committedAt: Number(committedAt) },
      parents: parents.split(' ').filter(Boolean),
    }),
  );
}
