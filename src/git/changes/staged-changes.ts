import { dirname } from 'node:path';
import { statIfPresent } from '../../system/files.ts';
import { gitAsync, joinWithNul } from '../run-git.ts';
import { absentMode, type Changes, isFileOnDisk, linkMode, submoduleMode } from './changes.ts';
import { isMisdecoded } from './file-names.ts';

export interface StagedChanges extends Changes {
  /** Those of `files` whose content in the worktree may not be the staged content. */
  partial: string[];
  /** Those of `files` that git was told not to look at in the worktree, by the flag that says so. */
  flagged: Record<IndexFlag, string[]>;
  unreachable: string[];
  /** Every tracked file, staged or not, that git sees to differ from the index. */
  unstaged: string[];
  links: string[];
  /** Every path in the index, staged or not. */
  listIndexed(): string[];
}

type IndexFlag = 'assume-unchanged' | 'skip-worktree';

/** What git prints for `statusArgs` and for `flagArgs`. */
export interface StagedListing {
  status: string;
  flags: string;
}

export const statusArgs = ['status', '--porcelain=v2', '-z', '-uno', '--no-renames', '--ignore-submodules=all'];
export const flagArgs = ['ls-files', '-v', '-z'];
const unstagedEntry = /\0\d .[^.] (?:\S+ ){6}([^\0]*)/g;
const changedEntry = /^1 ([^.])(.) \S+ (\d+) (\d+) \S+ \S+ \S+ (.*)$/s;

/** Reads the index that is being committed, which git names in our environment. */
export async function readStagedChanges(root: string): Promise<StagedChanges> {
  const read = async (args: string[]): Promise<string> => (await gitAsync(args, { cwd: root })).toString();
  const [status, flags] = await Promise.all([read(statusArgs), read(flagArgs)]);
  return parseStagedChanges(root, { status, flags });
}

export function parseStagedChanges(root: string, { status, flags }: StagedListing): StagedChanges {
  const flaggedEntries = `\0${flags}`.match(/\0[^H][^\0]*/g) ?? [];
  const tagOf = new Map(flaggedEntries.map((entry) => [entry.slice(3), entry.charAt(1)]));
  const flagged: StagedChanges['flagged'] = { 'assume-unchanged': [], 'skip-worktree': [] };
  const listIndexed = (): string[] => `\0${flags}`.split(/\0(?:. )?/).filter(Boolean);
  const staged: StagedChanges = {
    files: [],
    deleted: [],
    partial: [],
    flagged,
    unreachable: [],
    unstaged: [...`\0${status}`.matchAll(unstagedEntry)].map(([, path = '']) => path),
    links: [],
    listIndexed,
  };

  for (const entry of status.split('\0')) {
    const [, , unstaged, headMode, mode, path] = changedEntry.exec(entry) ?? [];
    if (path === undefined || (mode === absentMode ? headMode : mode) === submoduleMode) continue;
    if (mode === linkMode) staged.links.push(path);
    const tag = tagOf.get(path) ?? '';
    const skipsWorktree = tag.toUpperCase() === 'S';
    const mayDiffer = unstaged !== '.' || tag !== '';
    if (mode === absentMode || (skipsWorktree && !isFileOnDisk(root, path))) {
      staged.deleted.push(path);
    } else if (isMisdecoded(root, path) || (mayDiffer && isObstructed(root, path))) {
      staged.deleted.push(path);
      staged.unreachable.push(path);
    } else {
      staged.files.push(path);
      if (mayDiffer) staged.partial.push(path);
      if (skipsWorktree) flagged['skip-worktree'].push(path);
      if (tag === 'h' || tag === 's') flagged['assume-unchanged'].push(path);
    }
  }
  return staged;
}

/** Writes each partly staged file's staged version into a folder, with the line endings, filters and mode of a checkout. */
export async function exportStagedFiles(
  root: string,
  { partial, flagged }: StagedChanges,
  folder: string,
): Promise<void> {
  if (partial.length === 0) return;
  const options = flagged['skip-worktree'].length > 0 ? ['--ignore-skip-worktree-bits'] : [];
  const args = ['checkout-index', `--prefix=${folder}/`, ...options, '-z', '--stdin'];
  await gitAsync(args, { cwd: root, input: joinWithNul(partial) });
}

/** Whether a file could only be put here by removing something else, or by writing through a symlink. */
export function isObstructed(root: string, path: string): boolean {
  const isDirectory = (name: string): boolean | undefined => statIfPresent(`${root}/${name}`)?.isDirectory();
  for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
    if (isDirectory(parent) === false) return true;
  }
  return isDirectory(path) === true;
}
