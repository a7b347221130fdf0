// The middle of a commit's run: the fixers, the staging of what they wrote, and then the checks.
import { join } from 'node:path';
import type { Backup } from '../../git/backup/backup.ts';
import {
  findSaves,
  listChangedSince,
  listDoubtfulFixes,
  type Stamps,
  stampFiles,
} from '../../git/backup/find-saves.ts';
import { markMilestone, recordFixes } from '../../git/backup/hide.ts';
import { type OverwrittenSave, watchWrites } from '../../git/backup/watch-writes.ts';
import { restage } from '../../git/changes/restage.ts';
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
  run: RunSelected;
  signal: AbortSignal;
  saves: Saves;
}

export async function runAndRestage(backup: Backup, fixing: Fixing): Promise<HookResult[]> {
  const { selections, staged, fixable, run, signal, saves } = fixing;
  let isEmptied: Promise<boolean> | undefined;
  markMilestone(backup, 'fixers-started');
  const before = stampFiles(backup, fixable);
  const stopWatching = watchWrites(backup, before);
  const afterFixers = async (fixers: HookResult[]): Promise<void> => {
    saves.overwritten.push(...stopWatching());
    // One that was cut off may have left a file half written.
    if (signal.aborted || fixers.some(({ status }) => status === 'crashed')) return;
    if (fixers.some(({ status }) => status !== 'passed')) return void recordFixes(backup, staged.partial);
    const after = await stageFixes(backup, fixing, before);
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
async function stageFixes(backup: Backup, fixing: Fixing, before: Stamps): Promise<Stamps> {
  const { staged, fixable, saves } = fixing;
  const [partial, mayBeFixed] = [new Set(staged.partial), new Set(fixable)];
  const stamps = stampFiles(backup, fixable);
  const written = staged.partial.filter((path) => stamps.get(path) !== before.get(path));
  const doubtful = listDoubtfulFixes(backup, written);
  if (doubtful.length > 0) {
    for (const path of await findSaves(backup, doubtful, (paths) => fixAgain(fixing, paths))) saves.kept.add(path);
    for (const [path, stamp] of stampFiles(backup, fixable)) stamps.set(path, stamp);
  }
  const untouched = recordFixes(backup, staged.partial);
  if (saves.kept.size > 0) throw describeSaves([...saves.kept]);
  const paths = mayBeFixed.difference(untouched);
  for (const path of untouched) stamps.delete(path);
  const listSaved = (): string[] => listChangedSince(backup, stamps);
  const saved = restage(backup, { paths: [...paths], flagged: staged.flagged, scratch: backup.directory, listSaved });
  if (saved.length > 0) throw describeSaves(saved);
  if (partial.difference(untouched).isSubsetOf(paths)) markMilestone(backup, 'restaged');
  return stamps;
}

async function fixAgain({ selections, run }: Fixing, paths: readonly string[]): Promise<void> {
  const fixers = selections.filter(({ hook }) => hook.fix).flatMap((selection) => narrow(selection, new Set(paths)));
  const failed = (await run(fixers, { isQuiet: true })).find(({ status }) => status !== 'passed');
  if (failed) throw new Error(`${failed.hook.name} did not pass when it ran again on ${paths.join(', ')}.`);
}

/** The selection for these files alone, unless its command does not take any. */
function narrow(selection: Selection, paths: ReadonlySet<string>): Selection[] {
  if (!takesFiles(selection.hook)) return [selection];
  const targets = selection.targets
    .map(({ directory, files }) => ({ directory, files: files.filter((file) => paths.has(join(directory, file))) }))
    .filter(({ files }) => files.length > 0);
  const files = selection.files.filter((file) => paths.has(file));
  return targets.length > 0 ? [{ ...selection, files, targets }] : [];
}

function describeSaves(paths: readonly string[]): Error {
  return new Error(
    `${paths.join(', ')} was saved while the fixers ran, and has changes that you did not stage. Nothing was committed, so try again.`,
  );
}
