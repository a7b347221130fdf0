import { git, tryGit } from '../run-git.ts';
import { type Changes, changesOfCommits, isNullId } from './changes.ts';

export interface PushedRef {
  localRef: string;
  localId: string;
  remoteRef: string;
  remoteId: string;
}

/** Reads what git gives `pre-push` on stdin. Deletions push no commit, and are left out. */
export function parsePushedRefs(stdin: string): PushedRef[] {
  // The local side is as the person typed it, so it may hold spaces: `HEAD@{1 day ago}`.
  return [...stdin.matchAll(/^(.+) (\w+) (\S+) (\w+)$/gm)]
    .map(([, localRef = '', localId = '', remoteRef = '', remoteId = '']) => ({
      localRef,
      localId,
      remoteRef,
      remoteId,
    }))
    .filter(({ localId }) => !isNullId(localId));
}

/** The remote in git's arguments to `pre-push`. Undefined for a push to a bare URL. */
export function findPushRemote([name, url]: readonly string[] = []): string | undefined {
  return name === url ? undefined : name;
}

/** The remote's branches that a push creates, moves or deletes. */
export function listPushedBranches(stdin: string): string[] {
  return stdin.match(/(?<= refs\/heads\/)\S+(?= \w+$)/gm) ?? [];
}

/**
 * The commits that a push asks to have judged, each with its refs. Left out are a new ref or a tag on a commit that the
 * remote has, and a tag in the history of another pushed ref. `remote` is undefined for a push to a bare URL.
 */
export function groupByPushedCommit(
  root: string,
  refs: readonly PushedRef[],
  remote: string | undefined,
): Map<string, PushedRef[]> {
  const isTag = ({ remoteRef }: PushedRef): boolean => remoteRef.startsWith('refs/tags/');
  const movesBranch = (ref: PushedRef): boolean => ref.remoteRef.startsWith('refs/heads/') && !isNullId(ref.remoteId);
  if (refs.every(movesBranch)) return Map.groupBy(refs, ({ localId }) => localId);

  const input = refs.map(({ localId }) => `${localId}^{commit}\n`).join('');
  const peeled = git(['cat-file', '--batch-check=%(objectname)'], { cwd: root, input }).toString().split('\n');
  // A tag may name a blob or a tree, for which git prints "missing".
  const commits = new Map(
    refs.map((ref, index) => [ref, peeled[index] ?? ''] as const).filter(([, id]) => /^\w+$/.test(id)),
  );
  const lines = listUnknownCommits(root, [...commits.values()], remote, '--parents').toString();
  const unknown = new Set(lines.match(/^\w+/gm));
  const parents = new Set(lines.match(/(?<= )\w+/g));
  const judged = [...commits].filter(
    ([ref, commit]) => movesBranch(ref) || (unknown.has(commit) && !(isTag(ref) && parents.has(commit))),
  );
  return Map.groupBy(new Map(judged).keys(), (ref) => commits.get(ref) ?? '');
}

/** What the pushed commits touch, whether or not the worktree has those files. */
export function listPushedChanges(
  root: string,
  refs: readonly Pick<PushedRef, 'localId' | 'remoteId'>[],
  remote: string | undefined,
): Changes {
  const commits: Buffer[] = [];
  const unknownTips: string[] = [];
  for (const { localId, remoteId } of refs) {
    const range = isNullId(remoteId)
      ? undefined
      : tryGit(['rev-list', '--topo-order', localId, `^${remoteId}`, '--'], { cwd: root });
    if (range?.ok) commits.push(range.stdout);
    else unknownTips.push(localId);
  }
  // A new ref, or one whose remote end we never fetched.
  if (unknownTips.length > 0) commits.push(listUnknownCommits(root, unknownTips, remote, '--topo-order'));
  return changesOfCommits(root, commits.join(''));
}

/** The history of these tips that the remote is not known to have, as `git rev-list` prints it with this option. */
function listUnknownCommits(root: string, tips: readonly string[], remote: string | undefined, option: string): Buffer {
  const known = remote === undefined ? '--remotes' : `--remotes=${remote}`;
  return git(['rev-list', option, '--stdin', '--not', known], {
    cwd: root,
    input: tips.map((id) => `${id}\n`).join(''),
  });
}
