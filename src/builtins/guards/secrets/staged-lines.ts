// Reads what a commit adds, from one call of git.
import { outputOf, startGit } from '../../../git/run-git.ts';
import { findTokens } from '../../../secrets/tokens.ts';
import { unquoteGitPath } from '../../../system/text.ts';

export interface Additions {
  /** The regular files at a new path. `source` is where one was renamed from. */
  files: { path: string; blob: string; source?: string }[];
  tokens: AddedToken[];
}

export interface AddedToken {
  path: string;
  line: number;
  name: string;
}

export const allowMarker = 'agenthooks:allow-secret';

// The other scanners' markers count too, so that a project need not mark a line twice.
const anyMarker = new RegExp(`${allowMarker}|gitleaks:allow|pragma: allowlist secret|secretlint-disable`);
// These override the person's diff settings, which would change the format.
const plainFormat =
  '--no-color --no-ext-diff --no-textconv --no-relative --src-prefix=a/ --dst-prefix=b/ --inter-hunk-context=0 --ignore-submodules'.split(
    ' ',
  );
const fileStart = '\ndiff --git ';

/** Compares the index that is being committed with a parent. Without one, that is HEAD, even before the first commit. */
export async function readAdditions(root: string, parent?: string): Promise<Additions> {
  const content = ['--cached', '--raw', '--no-abbrev', '-z', '--patch', '-U0', '-M', '--diff-filter=d'];
  const args = ['-c', 'core.quotePath=false', 'diff', ...content, ...plainFormat, ...(parent ? [parent] : []), '--'];
  const output = outputOf(args, await startGit(args, { cwd: root }));
  // An empty field ends the list of files.
  const listEnd = Math.max(0, output.indexOf('\0\0'));
  const tokens: AddedToken[][] = [];
  for (let start = listEnd; start >= 0; ) {
    const end = output.indexOf(fileStart, start + 1);
    tokens.push(findAddedTokens(output.toString('latin1', start, end < 0 ? undefined : end)));
    start = end;
  }
  return { files: parseNewFiles(output.toString('utf8', 0, listEnd)), tokens: tokens.flat() };
}

function parseNewFiles(list: string): Additions['files'] {
  const fields = list.split('\0').values();
  const files: Additions['files'] = [];
  for (const record of fields) {
    const [, mode = '', , blob = '', status = ''] = record.split(' ');
    const source = status.startsWith('R') ? fields.next().value : undefined;
    const path = fields.next().value ?? '';
    if (mode.startsWith('100') && /^[ART]/.test(status)) files.push({ path, blob, source });
  }
  return files;
}

/** The tokens in the added lines of one file's patch, but for those that are marked or that the file already had. */
function findAddedTokens(patch: string): AddedToken[] {
  if (findTokens(patch).length === 0) return [];
  const [header = '', ...hunks] = patch.split('\n@@ ');
  const path = parsePath(header);
  const readSide = (hunk: string, sign: string): string =>
    hunk
      .split('\n')
      .slice(1)
      .flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []))
      .join('\n');
  const removed = hunks.map((hunk) => readSide(hunk, '-')).join('\n');
  const known = new Set(findTokens(removed).map(({ start, end }) => removed.slice(start, end)));
  return hunks.flatMap((hunk) => {
    const added = readSide(hunk, '+');
    const lines = added.split('\n');
    const firstLine = Number(/\+(\d+)/.exec(hunk)?.[1]);
    let [index, lineEnd] = [0, lines[0]?.length ?? 0];
    return findTokens(added).flatMap(({ name, start, end }) => {
      while (start > lineEnd) lineEnd += (lines[++index]?.length ?? 0) + 1;
      // The line above counts only if it is all comment, and so marks nothing of its own.
      const above = /^\s*(?:#|\/[/*]|--|;|<!--)/.test(lines[index - 1] ?? '') ? lines[index - 1] : '';
      const isAllowed = known.has(added.slice(start, end)) || anyMarker.test(`${above}\n${lines[index]}`);
      return isAllowed ? [] : { path, line: firstLine + index, name };
    });
  });
}

/** The path in a patch's `+++ b/<path>` line. Git puts a tab after one that has a space. */
function parsePath(header: string): string {
  const written = Buffer.from(/^\+\+\+ ([^\t\n]*)/m.exec(header)?.[1] ?? '', 'latin1').toString();
  return unquoteGitPath(written).slice('b/'.length);
}
