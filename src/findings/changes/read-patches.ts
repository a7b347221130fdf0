// Reads what commits change, and names each change by a hash that a reword, a rebase and a cherry-pick all keep.
import { git, inGitDirectory } from '../../git/run-git.ts';
import { MiB } from '../../system/limits.ts';
import { unquoteGitPath } from '../../system/text.ts';

export interface CommitPatch {
  id: string;
  subject: string;
  /** In seconds. */
  authoredAt: number;
  committedAt: number;
  /** The hash of its diff. A commit with no diff, or one too large to read, has its id here. */
  patch: string;
  files: Map<string, FileEdit>;
}

export interface FileEdit {
  /** Each line that is added or removed, with its sign, as Latin-1. */
  lines: string[];
  /** What else changes: the mode, or a binary file's content. */
  headers: string[];
}

const mostBytes = 64 * MiB;

// Git applies a patch cleanly only where one line around it is unchanged. So one line of context survives every clean
// rebase, and still tells the same edit in another place apart.
const diffArguments = [
  ...['-c', 'core.quotePath=false', '-c', 'diff.suppressBlankEmpty=false', '--literal-pathspecs'],
  ...['diff-tree', '--stdin', '--always', '--root', '-r', '-p', '-U1', '--no-renames', '--full-index'],
  ...['--diff-merges=first-parent', '--encoding=UTF-8', '--format=commit %H %at %ct %s'],
];

/** Reads these commits, in order, leaving out those that are gone. With `paths`, only those files count. */
export function readPatches(directory: string, ids: readonly string[], paths: readonly string[] = []): CommitPatch[] {
  if (ids.length === 0) return [];
  const input = `${ids.join('\n')}\n`;
  const present = git(['rev-list', '--no-walk=unsorted', '--ignore-missing', '--stdin'], {
    ...inGitDirectory(directory),
    input,
  });
  return readPresent(directory, present.toString().match(/\w+/g) ?? [], paths);
}

function readPresent(directory: string, ids: readonly string[], paths: readonly string[]): CommitPatch[] {
  if (ids.length === 0) return [];
  const input = `${ids.join('\n')}\n`;
  const output = git([...diffArguments, '--', ...paths], { ...inGitDirectory(directory), input, maxBytes: mostBytes });
  const isCut = output.length > mostBytes;
  if (isCut && ids.length > 1) {
    const half = Math.ceil(ids.length / 2);
    return [ids.slice(0, half), ids.slice(half)].flatMap((some) => readPresent(directory, some, paths));
  }
  // Every line of a file's content has a sign or a space in front, so none can pass for a header.
  const commits = `\n${output.toString('latin1')}`.split('\ncommit ').slice(1).map(parseCommit);
  return isCut ? commits.map((commit) => ({ ...commit, patch: commit.id })) : commits;
}

function parseCommit(text: string): CommitPatch {
  const [top = '', ...sections] = text.split('\ndiff --git ');
  const [id = '', authoredAt, committedAt, ...words] = decode(top.trimEnd()).split(' ');
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  const files = new Map<string, FileEdit>();
  for (const section of sections) {
    const [head = '', ...hunks] = section.replace(/\n+$/, '').split(/\n@@ [^\n]*/);
    const [names = '', ...rest] = head.split('\n');
    // A text file's ids depend on the rest of that file. A binary file has nothing else to show for its change.
    const headers = rest.filter((line) => hunks.length === 0 || line.includes(' mode '));
    hash.update(`\n${[names, ...headers, ...hunks].join('\n@')}`, 'latin1');
    const lines = hunks.flatMap((hunk) => hunk.split('\n').filter((line) => line[0] === '+' || line[0] === '-'));
    // A file that becomes a link has two sections.
    const path = readPath(names);
    const earlier = files.get(path);
    files.set(path, { lines: (earlier?.lines ?? []).concat(lines), headers: (earlier?.headers ?? []).concat(headers) });
  }
  const patch = files.size > 0 ? hash.digest('hex').slice(0, 32) : id;
  return {
    id,
    subject: words.join(' '),
    authoredAt: Number(authoredAt),
    committedAt: Number(committedAt),
    patch,
    files,
  };
}

/** The path in `a/<path> b/<path>`, where git may have put each half in C quotes. */
function readPath(names: string): string {
  const half = names.slice(0, (names.length - 1) / 2);
  return unquoteGitPath(decode(half)).slice('a/'.length);
}

function decode(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}

/** Whether `whole` changes just what `pieces` do together, as a squash without a conflict does. */
export function isSumOf(whole: CommitPatch, pieces: readonly CommitPatch[]): boolean {
  const balance = new Map<string, number>();
  const add = ({ files }: CommitPatch, weight: number): void => {
    for (const [path, { lines }] of files)
      for (const line of lines) {
        const key = `${path}\0${line.slice(1)}`;
        balance.set(key, (balance.get(key) ?? 0) + (line[0] === '+' ? weight : -weight));
      }
  };
  add(whole, -1);
  for (const piece of pieces) add(piece, 1);
  const hasKnownHeaders = [...whole.files].every(([path, { headers }]) =>
    headers.every((header) => pieces.some(({ files }) => files.get(path)?.headers.includes(header))),
  );
  return whole.patch !== whole.id && hasKnownHeaders && balance.values().every((count) => count === 0);
}
