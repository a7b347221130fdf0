// Paths that a command must not be given: those that lead through a symlink, and those whose name is not UTF-8.
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { statIfPresent, unlessMissing } from '../../system/files.ts';

// What decoding puts in place of bytes that are not UTF-8.
const replacement = '\uFFFD';

/** Gives a test of whether a path below the root is a symlink, or lies behind one. It looks at each directory once. */
export function createLinkTest(root: string): (path: string) => boolean {
  const known = new Map([['.', false]]);
  const isLinked = (path: string): boolean => {
    const answer =
      known.get(path) ?? (isLinked(dirname(path)) || statIfPresent(`${root}/${path}`)?.isSymbolicLink() === true);
    known.set(path, answer);
    return answer;
  };
  return (path) => !path.startsWith('/') && isLinked(path);
}

/** Whether the file's real name is not UTF-8, which is all that Node can pass as an argument. */
export function isMisdecoded(root: string, path: string): boolean {
  if (!path.includes(replacement)) return false;
  const [only, ...others] = findByDecodedName(root, path);
  return others.length > 0 || !only?.equals(Buffer.from(`${root}/${path}`));
}

/** What to give `node:fs` for a path that git listed. It also finds a file whose name was damaged in decoding. */
export function locateOnDisk(root: string, path: string): string | Buffer {
  return (path.includes(replacement) && findByDecodedName(root, path)[0]) || `${root}/${path}`;
}

/** The bytes of every existing path that decodes to this one. */
function findByDecodedName(root: string, path: string): Buffer[] {
  let found = [Buffer.from(root)];
  for (const part of path.split('/')) {
    found = found.flatMap((parent) =>
      (unlessMissing(() => readdirSync(parent, 'buffer')) ?? [])
        .filter((name) => name.toString() === part)
        .map((name) => Buffer.concat([parent, Buffer.from('/'), name])),
    );
  }
  return found;
}
