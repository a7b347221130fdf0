import {
  type Changes,
  changesBetween,
  changesOfCommits,
  changesOfHead,
  keepFilesOnDisk,
} from '../../git/changes/changes.ts';
import { markMergedFiles } from '../../git/changes/merged-files.ts';
import { readStagedChanges } from '../../git/changes/staged-changes.ts';
import { askGit, tryGit } from '../../git/run-git.ts';
import type { GitEventName } from '../../protocol/event-names.ts';

interface GitCall {
  event: GitEventName;
  args: readonly string[];
  stdin: string;
}

export const hooksWithStdin: readonly string[] = ['pre-push', 'post-rewrite', 'reference-transaction'];

export const noChanges: Changes = { files: [], deleted: [] };

/** The files that a git hook is about. Those of a push are listed for each pushed commit, and not here. */
export async function listEventChanges(root: string, call: GitCall): Promise<Changes> {
  return keepFilesOnDisk(root, await listLocalChanges(root, call));
}

function listLocalChanges(root: string, { event, args, stdin }: GitCall): Changes | Promise<Changes> {
  switch (event) {
    case 'pre-commit':
    case 'pre-merge-commit':
    case 'pre-applypatch':
    case 'prepare-commit-msg':
    case 'commit-msg':
      return readStagedChanges(root).then((staged) => markMergedFiles(root, event, staged));
    case 'post-commit':
    case 'post-applypatch':
      return changesOfHead(root);
    case 'post-merge': {
      const isSquash = args[0] === '1';
      return isSquash ? readStagedChanges(root) : changesBetween(root, previousHead(root), 'HEAD');
    }
    case 'post-checkout': {
      const [from, to] = args;
      return from && to && from !== to ? changesBetween(root, from, to) : noChanges;
    }
    case 'post-rewrite': {
      const rewritten = [...stdin.matchAll(/^\w+ (\w+)/gm)].map(([, id]) => `${id}\n`);
      return changesOfCommits(root, rewritten.reverse().join(''));
    }
    case 'pre-rebase': {
      const [upstream = '--root', branch = 'HEAD'] = args;
      const range = upstream === '--root' ? [branch] : [branch, `^${upstream}`];
      const commits = tryGit(['rev-list', '--topo-order', '--end-of-options', ...range, '--'], { cwd: root });
      return changesOfCommits(root, commits.stdout.toString());
    }
    default:
      return noChanges;
  }
}

function previousHead(root: string): string {
  return askGit(['rev-parse', '--quiet', '--verify', 'ORIG_HEAD'], root) || '0';
}
