// Runs a stop's hooks in each worktree that the session changed, and sorts their failures by who should hear of them.
import { hookKey } from '../../../config/config.ts';
import { type Gate, isRepeatedFailure, listOpenRoots, recordFailure } from '../../../sessions/turn/changed-files.ts';
import { filterFiles } from '../../match/match-files.ts';
import type { HookResult } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { type HooksRun, joinRuns, runMatchingHooks, type Timing } from '../branches/branch.ts';
import type { Exchange } from '../decode/exchange.ts';
import { findInstalled } from '../decode/locate-workspace.ts';
import { viewFrom } from '../decode/split-exchange.ts';
import { listStopHooks } from './needs.ts';
import { nameFiles } from './rewritten-files.ts';
import { collectChanges, placeOf } from './track-changes.ts';

export interface GatesRun extends HooksRun {
  /** The failures that have been dealt with already, with no change by the session since. */
  repeats: HookResult[];
  /** The new failures of a session that changed nothing, in a worktree that others did change. */
  unrelated: HookResult[];
  /** For the model: which files are its own, if a hook has newly failed on them. */
  blame: string | undefined;
  /** `continued` says that the failures have reached the model. */
  recordResults(outcome: { turnEnded: boolean; continued: boolean }): void;
}

export async function runGates(exchange: Exchange, timing: Timing): Promise<GatesRun> {
  const runs: GatesRun[] = [];
  for (const view of [exchange, ...listOtherWorktrees(exchange)]) runs.push(await runIn(view, exchange, timing));
  return {
    ...joinRuns(runs),
    repeats: runs.flatMap(({ repeats }) => repeats),
    unrelated: runs.flatMap(({ unrelated }) => unrelated),
    blame: joinTexts(runs.map(({ blame }) => blame)),
    recordResults(outcome) {
      for (const run of runs) run.recordResults(outcome);
    },
  };
}

async function runIn(view: Exchange, exchange: Exchange, timing: Timing): Promise<GatesRun> {
  const { call, store, workspace } = view;
  const changes = collectChanges(view);
  const listOwn = ({ hook }: Pick<HookResult, 'hook'>): string[] => {
    const { files, deleted } = changes.listFiles(hook);
    return filterFiles(hook, [...files, ...deleted], workspace.root);
  };
  const isElsewhere = view !== exchange;
  const hooks = isElsewhere ? listStopHooks(view).filter((hook) => listOwn({ hook }).length > 0) : view.hooks;
  const run = await runMatchingHooks({ ...view, hooks }, timing, changes);
  const results = isElsewhere ? run.results.map((result) => sayWhere(result, workspace.root)) : run.results;
  // Count a plain command's failure, or any on the session's files. Any other verdict is not about files, so it stands.
  const isCheck = ({ hook }: HookResult): boolean => hook.run !== undefined && hook.output !== 'json';
  const failures = results.filter((each) => each.status === 'failed' && (isCheck(each) || listOwn(each).length > 0));
  const gateOf = ({ hook }: HookResult): Gate => ({
    ...placeOf(view),
    hook: hookKey(hook),
    agent: call.subagent?.id ?? '',
  });
  const repeats = failures.filter((result) => store.attempt((each) => isRepeatedFailure(each, gateOf(result))));
  const news = failures.filter((result) => !repeats.includes(result));
  const blameless = news.filter((result) => listOwn(result).length === 0);
  const unrelated = blameless.length > 0 && changes.hasOthersChanges() ? blameless : [];
  const own = [...new Set(news.flatMap(listOwn))];
  const advice = 'If the failure is not of your making, say so and stop.';
  return {
    ...run,
    results,
    repeats,
    unrelated,
    blame: own.length > 0 ? `You changed ${nameFiles(view, own)}. ${advice}` : undefined,
    recordResults({ turnEnded, continued }) {
      changes.recordResults(results, turnEnded);
      // Installing dependencies changes no file that we see, so such a failure gets a second look.
      const heard = failures.filter(({ lacksDependencies }) => !lacksDependencies || call.continued);
      for (const result of continued ? heard : unrelated)
        store.attempt((each) => recordFailure(each, gateOf(result), changes.covers?.sequence ?? 0));
    },
  };
}

/** The worktrees, other than the one that it stops in, where the session has been at work since its last turn ended. */
function listOtherWorktrees(exchange: Exchange): Exchange[] {
  const roots = exchange.store.attempt((store) => listOpenRoots(store, exchange.session)) ?? [];
  return roots.flatMap((root) => {
    const workspace = root === exchange.workspace.root ? undefined : findInstalled(root);
    const view = workspace?.root === root ? viewFrom(workspace, exchange) : undefined;
    return view && listStopHooks(view).length > 0 ? view : [];
  });
}

function sayWhere(result: HookResult, root: string): HookResult {
  return result.status === 'passed' ? result : { ...result, output: `In ${root}:\n${result.output}` };
}
