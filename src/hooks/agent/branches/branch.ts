import type { ConfiguredHook } from '../../../config/config.ts';
import { forgetSharedStatus } from '../../../git/changes/status.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import type { Store } from '../../../store/store.ts';
import { whileInterruptible } from '../../../system/process/interruption.ts';
import type { HookJob } from '../../background/hook-job.ts';
import { findUnmetCondition } from '../../match/conditions.ts';
import { traceMisses } from '../../match/explain-hooks.ts';
import { addGuardedFiles } from '../../match/guarded-files.ts';
import { type FileSet, isBackgroundHook, isSubscribed, selectHooks } from '../../match/select-hooks.ts';
import { listToolFiles } from '../../match/tool-files.ts';
import type { LoggedHook } from '../../report/firing-record.ts';
import type { HookResult, RunContext } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { runHooks } from '../../run/run-hooks.ts';
import { admitToBackground } from '../../run/schedule/admit.ts';
import { recordFixes } from '../changes/record-calls.ts';
import { describeRewrites } from '../changes/rewritten-files.ts';
import type { Exchange } from '../decode/exchange.ts';
import { fitVerdict } from '../reply/fit-verdict.ts';
import { startBackgroundHooks } from '../turn/background-hooks.ts';

/** All that is particular to one kind of event. The members are in the order of their use. */
export interface Branch {
  /** True when the provider has fired the event again for nothing new. Asked only where its table says `repeats`. */
  isRepeat?(store: Store, exchange: Exchange): boolean;
  /** Bookkeeping before any hook runs, once the session's own record is up to date. */
  begin?(store: Store, exchange: Exchange): void;
  /** Under `--async`, the bookkeeping that `decide` would have done and that cannot wait for the worker. */
  detach?(store: Store, exchange: Exchange): void;
  /** Under `--async`, whether the worker will look up the agent's MCP servers, and so must be told how it was launched. */
  needsMcpServers?(exchange: Exchange): boolean;
  /** Runs the hooks. A worker does only this, since nobody reads its verdict. */
  run(exchange: Exchange, timing: Timing): Promise<HooksRun>;
  /** Runs the hooks, and turns their results into a verdict that the provider honours. */
  decide(exchange: Exchange, timing: Required<Timing>): Promise<Decided>;
}

export type Timing = Pick<RunContext, 'defaultTimeoutMs' | 'deadline'>;

export interface HooksRun {
  results: HookResult[];
  /** The background hooks. */
  started: LoggedHook[];
  /** For the model: which files the fixers rewrote. */
  rewrites?: string;
}

export interface Decided extends HooksRun {
  verdict: Verdict;
}

interface EventFiles {
  listFiles(hook: ConfiguredHook): FileSet;
  covers?: HookJob['covers'];
}

/** The branch of an event that needs nothing but its hooks. */
export function plainBranch(run: Branch['run'] = runMatchingHooks): Branch {
  return {
    run,
    async decide(exchange, timing) {
      const hooksRun = await run(exchange, timing);
      return { ...hooksRun, verdict: fitVerdict(exchange, hooksRun.results) };
    },
  };
}

/** Runs the hooks that match, then starts those for the background. By default they get the files that the call names. */
export async function runMatchingHooks(
  exchange: Exchange,
  timing: Timing,
  { listFiles, covers }: EventFiles = namedFiles(exchange),
): Promise<HooksRun> {
  const { config, event, hooks, workspace } = exchange;
  const occasion = { event, workspace };
  const due = hooks.filter((hook) => isSubscribed(hook, event) && !findUnmetCondition(hook, occasion));
  const selections = selectHooks(due, event, listFiles);
  traceMisses(config.hooks, selections, { event, workspace, listFiles });
  const foreground = selections.filter(({ hook }) => !isBackgroundHook(hook));
  const context = { event, workspace, agent: exchange, env: process.env, ...timing };
  let interruption: AbortSignal | undefined;
  const run = (signal?: AbortSignal): Promise<HookResult[]> => {
    interruption = signal;
    const startedAt = Date.now();
    const afterFixers = (fixers: HookResult[]): void => {
      forgetSharedStatus(event);
      recordFixes(exchange, fixers, startedAt);
    };
    return runHooks(foreground, { ...context, signal }, { afterFixers });
  };
  // Hooks have process groups of their own, so a provider that stops us would leave them running.
  const startsProcesses = foreground.some(({ hook }) => (hook.run ?? hook.module ?? hook.if) !== undefined);
  const results = await (startsProcesses ? whileInterruptible(run) : run());
  // Last, so that they see what the fixers wrote.
  const background = interruption?.aborted ? [] : selections.filter(({ hook }) => isBackgroundHook(hook));
  const { admitted, refused } = await admitToBackground(background, context, results);
  for (const { hook, cause, skipped } of refused)
    if (!skipped) exchange.notices.push(`${hook.name} did not start: ${cause}.`);
  return {
    results,
    started: [...refused, ...startBackgroundHooks(admitted, exchange, covers)],
    rewrites: describeRewrites(exchange, results),
  };
}

/** Joins the runs of one event in several worktrees. */
export function joinRuns(runs: readonly HooksRun[]): HooksRun {
  return {
    results: runs.flatMap(({ results }) => results),
    started: runs.flatMap(({ started }) => started),
    rewrites: joinTexts(runs.map(({ rewrites }) => rewrites)),
  };
}

function namedFiles({ call, event }: Exchange): EventFiles {
  let files: FileSet | undefined;
  const listFiles = (hook: ConfiguredHook): FileSet => {
    files ??= listToolFiles(call, event);
    return addGuardedFiles(files, hook, call, event);
  };
  return { listFiles };
}
