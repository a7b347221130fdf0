// Tells a save from a fix, so that no unstaged work is staged along with the fixes.
import { join } from 'node:path';
import { debug } from '../../system/debug.ts';
import { stampOf, statIfPresent } from '../../system/files.ts';
import { readStagedChanges } from '../changes/staged-changes.ts';
import { type Backup, checkpointVersions, type Version, versionPath, worktreePath } from './backup.ts';
import { copyFile, isSameFile, replaceFile } from './file-copies.ts';
import { describeEarlySave } from './hide.ts';
import { type Stamps, stampFiles } from './stamps.ts';
import { type HiddenTexts, hasUnstagedWording, movesTowardsOriginal, readComparable } from './unstaged-text.ts';

/**
 * Stamps the files that fixers may rewrite. Throws if one that git listed as wholly staged has been saved since. Git brings
 * the index up to date before it calls us, so it is asked again only about a file that is no older than that.
 */
export async function stampBeforeFixers(
  backup: Backup,
  { fixable, hidden, indexTime }: { fixable: readonly string[]; hidden: ReadonlySet<string>; indexTime: number },
): Promise<Stamps> {
  const stamps: Stamps = new Map();
  const recent = new Set<string>();
  for (const path of fixable) {
    const stats = statIfPresent(worktreePath(backup, path));
    stamps.set(path, stampOf(stats));
    if (!hidden.has(path) && (!stats || stats.ctimeMs >= indexTime)) recent.add(path);
  }
  const saved = recent.size > 0 && (await readStagedChanges(backup.root)).partial.find((path) => recent.has(path));
  if (saved) throw describeEarlySave(saved);
  return stamps;
}

/** When the index that is being committed was written. */
export function readIndexTime({ gitDirectory }: Backup, temporaryIndex: string | undefined): number {
  return statIfPresent(temporaryIndex ?? join(gitDirectory, 'index'))?.mtimeMs ?? 0;
}

/** Of these hidden files, those that have gained some of their unstaged changes while the fixers ran. */
export function listDoubtfulFixes(backup: Backup, paths: readonly string[]): string[] {
  return paths.filter((path) =>
    bringsUnstagedWork(backup, path, versionPath(backup, 'staged', path), worktreePath(backup, path)),
  );
}

/** Whether a hidden file now has some of the person's unstaged wording, as after a save from their editor. */
export function seemsSaved(backup: Backup, path: string): boolean {
  const text = readComparable(worktreePath(backup, path));
  const staged = readComparable(versionPath(backup, 'staged', path));
  if (text === undefined || staged === undefined || text === staged) return false;
  return hasUnstagedWording({ staged, original: readComparable(versionPath(backup, 'original', path)) ?? '' }, text);
}

/**
 * Of the doubtful files, gives those that an editor saved, and leaves each save in its file. The text cannot tell, so the
 * fixers run again on the staged content: what they write twice is their own.
 */
export async function findSaves(
  backup: Backup,
  doubtful: readonly string[],
  fixAgain: () => Promise<void>,
): Promise<string[]> {
  debug(`backup: running the fixers again, to see if ${doubtful.join(', ')} was saved`);
  const before = stampFiles(backup, doubtful);
  for (const path of doubtful) {
    const file = worktreePath(backup, path);
    if (statIfPresent(file)) copyFile(file, versionPath(backup, 'doubted', path));
  }
  const reason = "written during a commit's hooks";
  checkpointVersions(backup, { version: 'doubted', paths: doubtful, reason, keeping: 'whole' });
  const savedAgain = putVersion(backup, 'staged', before);
  if (savedAgain.length > 0) return savedAgain;
  await fixAgain();
  const after = stampFiles(backup, doubtful);
  const first = (path: string): string => versionPath(backup, 'doubted', path);
  const second = (path: string): string => worktreePath(backup, path);
  const savedFirst = doubtful.filter((path) => bringsUnstagedWork(backup, path, second(path), first(path)));
  const savedLater = doubtful.filter((path) => bringsUnstagedWork(backup, path, first(path), second(path)));
  const replaced = savedFirst.filter((path) => !savedLater.includes(path));
  checkpointVersions(backup, { version: 'worktree', paths: replaced, reason, keeping: 'whole' });
  putVersion(backup, 'doubted', new Map([...after].filter(([path]) => replaced.includes(path))));
  return [...replaced, ...savedLater];
}

/** Returns the files that have been written to since they were stamped, and so were left alone. */
function putVersion(backup: Backup, version: Version, stamps: Stamps): string[] {
  return [...stamps].flatMap(([path, stamp]) =>
    replaceFile(versionPath(backup, version, path), worktreePath(backup, path), stamp, copyFile) ? [] : path,
  );
}

/** Whether the step from one version of a hidden file to another makes any of its unstaged changes. */
function bringsUnstagedWork(backup: Backup, path: string, from: string, to: string): boolean {
  if (isSameFile(to, versionPath(backup, 'original', path))) return !isSameFile(from, to);
  const [texts, fromText, toText] = [readHiddenTexts(backup, path), readComparable(from), readComparable(to)];
  return !!texts && fromText !== undefined && toText !== undefined && movesTowardsOriginal(texts, fromText, toText);
}

function readHiddenTexts(backup: Backup, path: string): HiddenTexts | undefined {
  const staged = readComparable(versionPath(backup, 'staged', path));
  const original = readComparable(versionPath(backup, 'original', path));
  return staged === undefined || original === undefined ? undefined : { staged, original };
}
