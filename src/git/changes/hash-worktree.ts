// One hash for all that git does not ignore. Git's index stands in for the files that have not changed, so they are not read.
import { existsSync, statSync } from 'node:fs';
import { gitAsync } from '../run-git.ts';
import { workspaceAt } from '../workspace.ts';
import { submoduleMode } from './changes.ts';

interface WorktreeHashing {
  env: NodeJS.ProcessEnv;
  /** The tracked files that differ from the index, if git has just been asked. */
  unstaged?: readonly string[];
  /** From `startListing`, if that has been called already. */
  listing?: Listing;
  /** Gives each file's mode and id as git writes them, or undefined where there is no file. */
  describe(paths: string[], objectFormat: 'sha1' | 'sha256'): (string | undefined)[];
}

export interface Listing {
  entries: Promise<string>;
  indexStamp: number | undefined;
}

const listArgs = ['ls-files', '-z', '-v', '--stage', '--others', '--exclude-standard'];
const diffArgs =
  '-c core.trustCtime=true -c core.checkStat=default diff-files -z --name-only --ignore-submodules'.split(' ');
// An entry that says nothing of the worktree: untracked, in conflict, flagged to go unwatched, or a submodule.
const unsureEntry = new RegExp(`\0(?:\\? |(?:[^H?] \\d+|H ${submoduleMode}) \\w+ \\d\t)([^\0]*)`, 'g');

/**
 * The hash follows the content alone, so staging and committing leave it as it is. Of an unchanged file it has git's
 * id, which is blind to line endings and other filters.
 */
export async function hashWorktree(root: string, hashing: WorktreeHashing): Promise<string> {
  const { env, unstaged, describe } = hashing;
  const { entries, indexStamp } = hashing.listing ?? startListing(root, env);
  const [listing, differing] = await Promise.all([
    entries,
    unstaged ? Buffer.from(unstaged.join('\0')).toString('latin1') : readAsBytes(diffArgs, root, env),
  ]);
  if (stampIndex(root) !== indexStamp) throw new Error('the index changed while it was being read');

  const unsure = [...`\0${listing}`.matchAll(unsureEntry)].map(([, path = '']) => path);
  const changed = [...new Set([...unsure, ...differing.split('\0')])].filter(Boolean).sort();
  const paths = changed.map((path) => `${root}/${Buffer.from(path, 'latin1').toString()}`);
  const indexed = listing.replace(/^(?:\? [^\0]*\0)*/, '');
  const descriptions = describe(paths, /^\S \d+ \w{64}/.test(indexed) ? 'sha256' : 'sha1');
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  let copied = 0;
  for (const [index, name] of changed.entries()) {
    const path = paths[index] ?? '';
    const isClone = !descriptions[index] && existsSync(`${path}/.git`);
    const description = isClone ? await hashWorktree(path.replace(/\/$/, ''), { env, describe }) : descriptions[index];
    hash.update(indexed.slice(copied, findEntry(indexed, name)), 'latin1');
    if (description) hash.update(`H ${description} 0\t${name}\0`, 'latin1');
    copied = findEntry(indexed, `${name}\0`);
  }
  return hash.update(indexed.slice(copied), 'latin1').digest('hex');
}

/** Has git list the index and the untracked files, which is most of the time that a hash takes. */
export function startListing(root: string, env: NodeJS.ProcessEnv): Listing {
  const indexStamp = stampIndex(root);
  const entries = readAsBytes(listArgs, root, env);
  // A failure matters only to whoever asks for the hash.
  entries.catch(() => {});
  return { entries, indexStamp };
}

/** Paths stay bytes until they are used, which keeps them in git's order. */
async function readAsBytes(args: string[], root: string, env: NodeJS.ProcessEnv): Promise<string> {
  return (await gitAsync(args, { cwd: root, env })).toString('latin1');
}

function stampIndex(root: string): number | undefined {
  return statSync(`${workspaceAt(root).gitDirectory}/index`, { throwIfNoEntry: false })?.ctimeMs;
}

/** Where the first entry starts whose path does not sort before this one. */
function findEntry(entries: string, path: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const start = entries.lastIndexOf('\0', ((low + high) >> 1) - 1) + 1;
    const end = entries.indexOf('\0', start);
    if (entries.slice(entries.indexOf('\t', start) + 1, end) < path) low = end + 1;
    else high = start;
  }
  return low;
}
