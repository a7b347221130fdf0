// A tracked symlink that leaves the checkout would dangle there, and one that names the worktree would lead back to it.
import { readlinkSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { readJsonIfWhole, statIfPresent } from '../../system/files.ts';
import { linkMode } from '../changes/changes.ts';
import { notesFolder } from './borrowed-repository.ts';
import { type Move, redirectLink } from './mirror-folder.ts';

/** A commit's symlinks. */
export interface TrackedLinks {
  commit: string;
  paths: string[];
}

/** Runs git in the checkout. */
type RunGit = (args: readonly string[]) => Promise<Buffer>;

const notePath = join('.git', notesFolder, 'links.json');

/** Removes the links that were redirected, since git would refuse to replace them. Returns the last commit's links. */
export function removeRedirectedLinks(root: string): TrackedLinks | undefined {
  const note = readJsonIfWhole<TrackedLinks & { redirected: [path: string, target: string][] }>(join(root, notePath));
  for (const [path, target] of note?.redirected ?? []) {
    if (readLink(join(root, path)) === target) unlinkSync(join(root, path));
  }
  return note;
}

/** Reads the whole tree only when a link has changed since the last commit, or the repository no longer has that. */
export async function listTrackedLinks(
  commit: string,
  last: TrackedLinks | undefined,
  git: RunGit,
): Promise<TrackedLinks> {
  if (last) {
    const changes = await git(['diff-tree', '-r', last.commit, commit]).catch((error) =>
      debugError('comparing with the last pushed commit', error),
    );
    if (changes && !changes.includes(`${linkMode} `)) return { commit, paths: last.paths };
  }
  const tree = `\0${await git(['ls-tree', '-r', '-z', commit])}`;
  const linkEntry = new RegExp(`\0${linkMode} blob \\w+\t([^\0]+)`, 'g');
  return { commit, paths: [...tree.matchAll(linkEntry)].map(([, path = '']) => path) };
}

/** Points each link where it leads from `source`, or at the same place in the checkout, and has git overlook that. */
export async function redirectTrackedLinks(
  { root, source, move }: { root: string; source: string; move: Move },
  links: TrackedLinks,
  git: RunGit,
): Promise<void> {
  const redirected = links.paths.flatMap((path): [string, string][] => {
    const written = readLink(join(root, path));
    const target = written && redirectLink(written, join(source, path), join(root, path), move);
    return target && target !== written ? [[path, target]] : [];
  });
  writeFileSync(join(root, notePath), JSON.stringify({ ...links, redirected }));
  for (const [path, target] of redirected) {
    unlinkSync(join(root, path));
    symlinkSync(target, join(root, path));
  }
  if (redirected.length > 0)
    await git(['update-index', '--assume-unchanged', '--', ...redirected.map(([path]) => path)]);
}

function readLink(path: string): string | undefined {
  return statIfPresent(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;
}
