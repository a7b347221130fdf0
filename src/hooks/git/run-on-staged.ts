import type { ConfiguredHook } from '../../config/config.ts';
import type { Backup } from '../../git/backup/backup.ts';
import { readIndexTime, seemsSaved, stampBeforeFixers } from '../../git/backup/find-saves.ts';
import { hideUnstagedWork, recordFixes } from '../../git/backup/hide.ts';
import { runVariable } from '../../git/backup/orphans.ts';
import { withBackup } from '../../git/backup/ownership.ts';
import { restoreUnstagedWork } from '../../git/backup/restore.ts';
import { type Watcher, watchForCrash } from '../../git/backup/watcher.ts';
import type { Changes } from '../../git/changes/changes.ts';
import { isMisdecoded } from '../../git/changes/file-names.ts';
import { announceRun, readLookAhead } from '../../git/changes/look-ahead.ts';
import { markMergedFiles } from '../../git/changes/merged-files.ts';
import { parseStagedChanges, readStagedChanges, type StagedChanges } from '../../git/changes/staged-changes.ts';
import { findTemporaryIndex } from '../../git/changes/temporary-index.ts';
import { git } from '../../git/run-git.ts';
import type { Worktree } from '../../git/workspace.ts';
import { warn } from '../../system/stdio.ts';
import { isGuard, type Selection, takesFiles } from '../match/select-hooks.ts';
import { reserveHookPipes } from '../run/actions/hook-process.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import { planRecovery, withCheckpoints } from './hidden-work.ts';
import { type RunSelected, runAndRestage, type Saves } from './run-fixers.ts';
import { describeOverwritten, describeReturns } from './staging-notices.ts';

interface StagedRun {
  event: string;
  /** Those that `select` chooses from. */
  hooks: readonly ConfiguredHook[];
  select: (changes: Changes) => Selection[];
  run: RunSelected;
  createContext(): RunContext;
  signal: AbortSignal;
  hasLookAhead: boolean | undefined;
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
  return withBackup(withCheckpoints(worktree), async (backup) => {
    const saves: Saves = { kept: new Set(), overwritten: [] };
    try {
      return await hideAndRun(backup, request, saves);
    } finally {
      for (const save of saves.overwritten) warn(describeOverwritten(save));
      const how = request.signal.aborted ? 'interrupted' : 'ended';
      await restoreUnstagedWork(backup, { how, saved: saves.kept }, (returns) => {
        for (const notice of describeReturns(returns)) warn(notice);
      });
    }
  });
}

async function hideAndRun(backup: Backup, request: StagedRun, saves: Saves): Promise<HookResult[]> {
  const { event, select, signal } = request;
  const temporaryIndex = findTemporaryIndex(backup);
  const indexTime = readIndexTime(backup, temporaryIndex);
  // This goes first, since in a large repository the look-ahead is still being made.
  const answerStaged = request.hooks.some((hook) => hook.builtinTool)
    ? (await import('../run/cache/tools/answer-staged.ts')).prepareAnswers(request.hooks, request.createContext())
    : undefined;
  const listing = request.hasLookAhead ? readLookAhead(backup) : undefined;
  const staged = listing ? parseStagedChanges(backup.root, listing) : await readStagedChanges(backup.root);
  for (const path of staged.unreachable.filter((each) => !isMisdecoded(backup.root, each))) {
    warn(`${path} is staged but goes unchecked: something else is in its place.`);
  }
  const selected = select(markMergedFiles(backup.root, request.event, staged));
  const selections = selected.some(({ hook }) => hook.check)
    ? await (await import('../run/checks/scan.ts')).scanStaged(selected, backup, staged, signal)
    : selected;
  const needy = selections.filter(needsStagedWorktree);
  if (needy.length === 0) return request.run(selections);
  const answers = needy.every(({ hook }) => hook.builtinTool) && (await answerStaged?.(needy, staged));
  if (answers) return request.run(selections.map((selection) => ({ ...selection, savedMs: answers.get(selection) })));
  const fixable = listFixableFiles(selections, staged);
  const partial = new Set(staged.partial);
  const inPlace = fixable.filter((path) => !partial.has(path));
  const runId = `${process.pid}-${process.hrtime.bigint()}`;
  process.env[runVariable] = runId;
  announceRun(backup, runId);
  let watcher: Watcher | undefined;
  await hideUnstagedWork(backup, { staged, exposed: temporaryIndex ? inPlace : [], runId }, () => {
    // Reserve one pipe more, for the watcher.
    reserveHookPipes(selections, 1);
    watcher = watchForCrash(backup, runId, planRecovery(backup));
    backup.takeAway = watcher.dismiss;
  });
  const run: RunSelected = (chosen, options) => request.run(chosen, { ...options, runProcess: watcher?.runProcess });
  if (fixable.length === 0) return recordRewrites(backup, staged, await run(selections));

  const before = await stampBeforeFixers(backup, { fixable, hidden: partial, indexTime });
  const resume = commandsToResume.get(event);
  const treeBefore = resume && writeTree(backup);
  const stageable = listFixableFiles(
    selections.filter(({ hook }) => hook.stage !== false),
    staged,
  );
  const results = await runAndRestage(backup, { selections, staged, fixable, stageable, before, run, signal, saves });
  if (resume && writeTree(backup) !== treeBefore) {
    throw new Error(`fixes were staged, but git cannot add them to this commit any more. Run \`${resume}\` to finish.`);
  }
  return recordRewrites(backup, staged, results);
}

/**
 * Counts what was written to hidden files as a fix, if a check with `stage: false` has run. As someone's edit, it would
 * outrank the person's unstaged work. A save from their editor is still an edit.
 */
function recordRewrites(backup: Backup, { partial }: StagedChanges, results: HookResult[]): HookResult[] {
  const mayHaveWritten = results.some(({ hook, skipped }) => hook.stage === false && !hook.fix && !skipped);
  const isFixerCutOff = results.some(({ hook, status }) => hook.fix && status !== 'passed' && status !== 'failed');
  if (!mayHaveWritten || isFixerCutOff || partial.length === 0) return results;
  recordFixes(
    backup,
    partial.filter((path) => !seemsSaved(backup, path)),
  );
  return results;
}

/** Whether other work must be hidden for a hook. A guard looks at the index, and a check has already seen its files. */
function needsStagedWorktree({ hook, toFix }: Selection): boolean {
  return !isGuard(hook) && toFix?.length !== 0;
}

/** The staged files that fixers may rewrite. One that is not told its files may rewrite any. */
function listFixableFiles(selections: readonly Selection[], staged: StagedChanges): string[] {
  const fixers = selections.filter(({ hook }) => hook.fix);
  if (fixers.some(({ hook }) => !takesFiles(hook))) return staged.files;
  return [...new Set(fixers.flatMap(({ files, toFix }) => toFix ?? files))];
}

function writeTree({ root }: Worktree): string {
  return git(['-c', 'core.hooksPath=/dev/null', 'write-tree'], { cwd: root }).toString();
}
