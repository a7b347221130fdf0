import { git, tryGit } from '../run-git.ts';
import { type Changes, changesOfCommits, isNullId, keepFilesOnDisk } from './changes.ts';

export interface PushedRef {
  localRef: string;
  localId: string;
  remoteId: string;
}

/** Reads what git gives `pre-push` on stdin. Deletions push no commit, and are left out. */
export function parsePushedRefs(stdin: string): PushedRef[] {
  // The local side is as the person typed it, so it may hold spaces: `HEAD@{1 day ago}`.
  return [...stdin.matchAll(/^(.+) (\w+) \S+ (\w+)$/gm)]
    .map(([, localRef = '', localId = '', remoteId = '']) => ({ localRef, localId, remoteId }))
    .filter(({ localId }) => !isNullId(localId));
}

/** What the pushed commits touch. `remote` is undefined for a push to a bare URL. */
export function listPushedChanges(root: string, refs: readonly PushedRef[], remote: string | undefined): Changes {
  const commits: Buffer[] = [];
  const unknownTips: string[] = [];
  for (const { localId, remoteId } of refs) {
    const range = isNullId(remoteId)
      ? undefined
      : tryGit(['rev-list', '--topo-order', localId, `^${remoteId}`, '--'], { cwd: root });
    if (range?.ok) commits.push(range.stdout);
    else unknownTips.push(localId);
  }
  if (unknownTips.length > 0) {
    // A new ref, or one whose remote end we never fetched: all that the remote is not known to have.
    const known = remote === undefined ? '--remotes' : `--remotes=${remote}`;
    const input = `${unknownTips.join('\n')}\n`;
    commits.push(git(['rev-list', '--topo-order', '--stdin', '--not', known], { cwd: root, input }));
  }
  const changes = changesOfCommits(root, commits.join(''));
  const onDisk = keepFilesOnDisk(root, changes);
  // Drop missing files only when HEAD is what is pushed. For another branch, that would let them pass unchecked.
  return onDisk.files.length === changes.files.length || pushesOnlyHead(root, refs) ? onDisk : changes;
}

function pushesOnlyHead(root: string, refs: readonly PushedRef[]): boolean {
  const input = ['HEAD', ...refs.map(({ localId }) => localId)].map((name) => `${name}^{commit}\n`).join('');
  const ids = git(['cat-file', '--batch-check=%(objectname)'], { cwd: root, input }).toString().trim().split('\n');
  return new Set(ids).size === 1;
}
