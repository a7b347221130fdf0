import type { Backup } from '../../git/backup/backup.ts';
import { hideUnstagedWork, markMilestone, recordFixes } from '../../git/backup/hide.ts';
import { runVariable } from '../../git/backup/orphans.ts';
import { withBackup } from '../../git/backup/ownership.ts';
import { restoreUnstagedWork } from '../../git/backup/restore.ts';
import { type Watcher, watchForCrash } from '../../git/backup/watcher.ts';
import type { Changes } from '../../git/changes/changes.ts';
import { announceRun, readLookAhead } from '../../git/changes/look-ahead.ts';
import { markMergedFiles } from '../../git/changes/merged-files.ts';
import { findTemporaryIndex, restage } from '../../git/changes/restage.ts';
import { parseStagedChanges, readStagedChanges, type StagedChanges } from '../../git/changes/staged-changes.ts';
import { git } from '../../git/run-git.ts';
import type { Worktree } from '../../git/workspace.ts';
import { warn } from '../../system/stdio.ts';
import { type Selection, takesFiles } from '../match/select-hooks.ts';
import { reserveHookPipes } from '../run/actions/hook-process.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import type { RunObserver } from '../run/run-hooks.ts';
import { describeSettlements } from './staging-notices.ts';

export type RunSelected = (
  selections: Selection[],
  afterFixers?: RunObserver['afterFixers'],
  runProcess?: RunContext['runProcess'],
) => Promise<HookResult[]>;

interface StagedRun {
  event: string;
  select: (changes: Changes) => Selection[];
  run: RunSelected;
  signal: AbortSignal;
  hasLookAhead: boolean | undefined;
}

interface Fixing {
  selections: Selection[];
  staged: StagedChanges;
  fixable: string[];
}

// By the time of these hooks git has settled on the commit's content. This is the command that reads the index again.
const commandsToResume = new Map([
  ['pre-merge-commit', 'git commit'],
  ['pre-applypatch', 'git am --continue'],
]);

export function isCommitGate(event: string): boolean {
  return event === 'pre-commit' || commandsToResume.has(event);
}

/** Runs hooks on a worktree that shows the staged content, stages the fixes, and brings unstaged work back. */
export function runOnStaged(worktree: Worktree, request: StagedRun): Promise<HookResult[]> {
  return withBackup(worktree, async (backup) => {
    try {
      return await hideAndRun(backup, request);
    } finally {
      const settlements = await restoreUnstagedWork(backup, request.signal.aborted ? 'interrupted' : 'ended');
      for (const notice of describeSettlements(settlements)) warn(notice);
    }
  });
}

async function hideAndRun(backup: Backup, request: StagedRun): Promise<HookResult[]> {
  const { select, run } = request;
  const listing = request.hasLookAhead ? readLookAhead(backup) : undefined;
  const staged = listing ? parseStagedChanges(backup.root, listing) : await readStagedChanges(backup.root);
  for (const path of staged.unreachable) {
    warn(`${path} is staged but goes unchecked: something else is in its place, or its name is not UTF-8.`);
  }
  const selections = select(markMergedFiles(backup.root, request.event, staged));
  if (selections.length === 0) return [];
  const fixable = listFixableFiles(selections, staged);
  const partial = new Set(staged.partial);
  const exposed = findTemporaryIndex(backup) ? fixable.filter((path) => !partial.has(path)) : [];
  const runId = `${process.pid}-${process.hrtime.bigint()}`;
  process.env[runVariable] = runId;
  announceRun(backup, runId);
  const hiding = { staged, exposed, runId };
  if (fixable.length === 0) {
    await hideUnstagedWork(backup, hiding, () => reserveHookPipes(selections));
    return run(selections);
  }
  let watcher: Watcher | undefined;
  await hideUnstagedWork(backup, hiding, () => {
    // One more for the watcher.
    reserveHookPipes(selections, 1);
    watcher = watchForCrash(backup, runId);
    backup.takeAway = watcher.dismiss;
  });
  const runWatched: RunSelected = (chosen, afterFixers) => run(chosen, afterFixers, watcher?.runProcess);
  return runAndRestage(backup, { ...request, run: runWatched }, { selections, staged, fixable });
}

async function runAndRestage(
  backup: Backup,
  { event, run, signal }: StagedRun,
  { selections, staged, fixable }: Fixing,
): Promise<HookResult[]> {
  const resume = commandsToResume.get(event);
  const treeBefore = resume && writeTree(backup);
  markMilestone(backup, 'fixers-started');
  const results = await run(selections, (fixers) => {
    // One that was cut off may have left a file half written.
    if (signal.aborted || fixers.some(({ status }) => status === 'crashed')) return;
    const untouched = recordFixes(backup, staged.partial);
    if (fixers.some(({ status }) => status !== 'passed')) return;
    const paths = new Set(fixable).difference(untouched);
    restage(backup, [...paths], staged.flagged);
    if (new Set(staged.partial).difference(untouched).isSubsetOf(paths)) markMilestone(backup, 'restaged');
  });
  if (resume && writeTree(backup) !== treeBefore) {
    throw new Error(`fixes were staged, but git cannot add them to this commit any more. Run \`${resume}\` to finish.`);
  }
  return results;
}

/** The staged files that fixers may rewrite. One that is not told its files may rewrite any. */
function listFixableFiles(selections: readonly Selection[], staged: StagedChanges): string[] {
  const fixers = selections.filter(({ hook }) => hook.fix);
  if (fixers.some(({ hook }) => !takesFiles(hook))) return staged.files;
  return [...new Set(fixers.flatMap(({ files }) => files))];
}

function writeTree({ root }: Worktree): string {
  return git(['-c', 'core.hooksPath=/dev/null', 'write-tree'], { cwd: root }).toString();
}
