// The middle of a commit's run: the fixers, the staging of what they wrote, and then the checks.
import { join } from 'node:path';
import type { Backup } from '../../git/backup/backup.ts';
import { markMilestone } from '../../git/backup/backup.ts';
import { findSaves, listDoubtfulFixes } from '../../git/backup/find-saves.ts';
import { recordFixes } from '../../git/backup/hide.ts';
import { listWrittenSince, type Stamps, stampFiles } from '../../git/backup/stamps.ts';
import { type OverwrittenSave, watchWrites } from '../../git/backup/watch-writes.ts';
import { keepIndexes, restage, takeBackEntries } from '../../git/changes/restage.ts';
import type { StagedChanges } from '../../git/changes/staged-changes.ts';
import { type Selection, takesFiles } from '../match/select-hooks.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import type { RunObserver } from '../run/run-hooks.ts';
import { isEmptiedByFixes } from './empty-commit.ts';

export type RunSelected = (selections: Selection[], options?: RunOptions) => Promise<HookResult[]>;

interface RunOptions extends Pick<RunObserver, 'afterFixers'>, Pick<RunContext, 'runProcess'> {
  /** Nothing is reported. */
  isQuiet?: boolean;
}

/** The saves that were noticed while the fixers ran. */
export interface Saves {
  /** The hidden files that hold one. */
  kept: Set<string>;
  overwritten: OverwrittenSave[];
}

interface Fixing {
  selections: Selection[];
  staged: StagedChanges;
  fixable: string[];
  /** Those of them whose fixes go into the commit. */
  stageable: string[];
  /** Of the fixable files, before the fixers. */
  before: Stamps;
  run: RunSelected;
  signal: AbortSignal;
  saves: Saves;
}

/** Runs the hooks, and stages the fixes before any check starts, since a check that reads the index must see them. */
export async function runAndRestage(backup: Backup, fixing: Fixing): Promise<HookResult[]> {
  const { selections, staged, before, run, signal, saves } = fixing;
  let isEmptied: Promise<boolean> | undefined;
  markMilestone(backup, 'fixers-started');
  keepIndexes(backup);
  const stopWatching = watchWrites(backup, before);
  const afterFixers = async (fixers: HookResult[]): Promise<void> => {
    saves.overwritten.push(...stopWatching());
    // Record and stage nothing if a fixer was cut off, since it may have left a file half written.
    if (signal.aborted || fixers.some(({ status }) => status === 'crashed')) return;
    if (fixers.some(({ status }) => status !== 'passed')) return void recordFixes(backup, staged.partial);
    const ran = selections.filter(({ hook }) => fixers.some((result) => result.hook === hook && !result.skipped));
    const after = await stageFixes(backup, { ...fixing, selections: ran });
    const changed = [...after].filter(([path, stamp]) => stamp !== before.get(path));
    // Ask git only if every staged change may be gone, and let it answer while the checks run.
    if (changed.length === staged.files.length && staged.deleted.length === 0) isEmptied = isEmptiedByFixes(backup);
  };
  const results = await run(selections, { afterFixers });
  if (await isEmptied) {
    throw new Error(
      'the fixes took back all that was staged, so there is nothing to commit. For an empty commit, use `--allow-empty`.',
    );
  }
  return results;
}

/** Returns the stamps of the files that were staged. Throws if one of them was saved since the fixers began. */
async function stageFixes(backup: Backup, fixing: Fixing): Promise<Stamps> {
  const { staged, fixable, stageable, before, saves } = fixing;
  const partial = new Set(staged.partial);
  const stamps = stampFiles(backup, fixable);
  const written = staged.partial.filter((path) => stamps.get(path) !== before.get(path));
  const doubtful = listDoubtfulFixes(backup, written);
  if (doubtful.length > 0) await resolveDoubts(backup, fixing, doubtful, stamps);
  const untouched = recordFixes(backup, staged.partial);
  const refuseSaves = (saved: string[]): void => {
    if (saved.length === 0) return;
    takeBackEntries(backup, saved, staged.flagged);
    throw describeSaves(saved);
  };
  refuseSaves([...saves.kept]);
  const paths = new Set(stageable).difference(untouched);
  for (const path of untouched) stamps.delete(path);
  restage(backup, [...paths], staged.flagged);
  // Git may have read a save that came since the fixers ended.
  refuseSaves(listWrittenSince(backup, stamps));
  if (partial.difference(untouched).isSubsetOf(paths)) markMilestone(backup, 'restaged');
  return stamps;
}

/** Runs the fixers again to see which doubtful files were saved. Renews the stamps of those that they may rewrite. */
async function resolveDoubts(backup: Backup, fixing: Fixing, doubtful: string[], stamps: Stamps): Promise<void> {
  const { selections, staged, fixable, run, saves } = fixing;
  const fixers = selections.filter(({ hook }) => hook.fix).flatMap((selection) => narrow(selection, new Set(doubtful)));
  const rewritten = fixers.every(({ hook }) => takesFiles(hook)) ? doubtful : fixable;
  const saved = await findSaves(backup, doubtful, async () => {
    const stopWatching = watchWrites(backup, stampFiles(backup, rewritten));
    const results = await run(fixers, { isQuiet: true });
    saves.overwritten.push(...stopWatching());
    const failed = results.find(({ status }) => status !== 'passed');
    if (failed) throw new Error(`${failed.hook.name} did not pass when it ran again on ${doubtful.join(', ')}.`);
  });
  // The first run brought no unstaged work into the other hidden files, so what has come since is a save.
  const others = new Set(staged.partial).difference(new Set(doubtful));
  const writtenSince = listWrittenSince(backup, stamps).filter((path) => others.has(path));
  for (const path of [...saved, ...listDoubtfulFixes(backup, writtenSince)]) saves.kept.add(path);
  for (const [path, stamp] of stampFiles(backup, rewritten)) stamps.set(path, stamp);
}

/** The selection for these files alone, unless its command does not take any. */
function narrow(selection: Selection, paths: ReadonlySet<string>): Selection[] {
  if (!takesFiles(selection.hook)) return [selection];
  const targets = selection.targets
    .map(({ directory, files }) => ({ directory, files: files.filter((file) => paths.has(join(directory, file))) }))
    .filter(({ files }) => files.length > 0);
  const files = selection.files.filter((file) => paths.has(file));
  return targets.length > 0 ? [{ ...selection, files, targets, scan: undefined }] : [];
}

function describeSaves(paths: readonly string[]): Error {
  return new Error(
    `${paths.join(', ')} was saved while the fixers ran, and has changes that you did not stage. Nothing was committed, so try again.`,
  );
}
