// Turns commits or a range into pairs of trees to compare.
import { changesOfCommits, emptyTree } from '../../git/changes/changes.ts';
import { git, tryGit } from '../../git/run-git.ts';
import { usageError } from '../../system/errors.ts';

/** What lies between two commits or trees. */
export interface Span {
  base: string;
  tip: string;
  /** The commits whose messages are shown, oldest first. */
  commits: string[];
  /** If given, no other path counts. */
  paths?: ReadonlySet<string>;
}

/**
 * Joins each run of commits into one span, so that what a later one fixes is never shown. A merge stands alone, with
 * the files that differ from all its parents: the rest was written on the other side.
 */
export function spanCommits(root: string, commits: readonly string[]): Span[] {
  if (commits.length === 0) return [];
  const input = `${commits.join('\n')}\n`;
  const lines = git(['rev-list', '--no-walk=unsorted', '--parents', '--stdin'], { cwd: root, input }).toString();
  const spans: Span[] = [];
  for (const line of lines.trim().split('\n')) {
    const [commit = '', parent = emptyTree(root), ...others] = line.split(' ');
    const run = others.length === 0 && spans.find(({ tip, paths }) => tip === parent && !paths);
    if (run) {
      run.tip = commit;
      run.commits.push(commit);
      continue;
    }
    const own = others.length > 0 ? changesOfCommits(root, `${commit}\n`) : undefined;
    spans.push({ base: parent, tip: commit, commits: [commit], paths: own && new Set([...own.files, ...own.deleted]) });
  }
  return spans;
}

/** `a..b` and `a...b` are both what `b` has added since it left `a`. A single revision is that commit. */
export function spanRange(root: string, range: string): Span[] {
  const resolve = (name: string): string => {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name || 'HEAD'}^{commit}`];
    const { ok, stdout } = tryGit(args, { cwd: root });
    if (!ok) throw usageError(`"${name || 'HEAD'}" is not a commit here. Give one, or a range such as main..HEAD.`);
    return stdout.toString().trim();
  };
  const [, from, to] = /^(.*?)\.{2,3}(.*)$/s.exec(range) ?? [];
  if (from === undefined || to === undefined) return spanCommits(root, [resolve(range.replace(/\^!$/, ''))]);
  const [start, tip] = [resolve(from), resolve(to)];
  const listed = git(['rev-list', '--reverse', '--topo-order', tip, `^${start}`, '--'], { cwd: root });
  const commits = listed.toString().match(/\w+/g) ?? [];
  const base = tryGit(['merge-base', start, tip], { cwd: root }).stdout.toString().trim() || emptyTree(root);
  return commits.length === 0 ? [] : [{ base, tip, commits }];
}
