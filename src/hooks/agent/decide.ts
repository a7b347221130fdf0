import type { Verdict } from '../../protocol/verdict.ts';
import { defaultTimeoutSeconds } from '../../providers/provider.ts';
import { limit } from '../../system/limits.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { isBackgroundHook } from '../background/hook-job.ts';
import { type FileSet, selectHooks } from '../match/select-hooks.ts';
import type { LoggedHook } from '../report/firing-record.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import { mergeVerdicts } from '../run/results/verdicts.ts';
import { runHooks } from '../run/run-hooks.ts';
import { capContinuations } from './branches/stop.ts';
import { listToolFiles } from './decode/create-event.ts';
import type { Exchange } from './decode/exchange.ts';
import { consultMcpServers } from './decode/mcp-servers.ts';
import { splitByWorkspace } from './decode/split-exchange.ts';
import { coverGitHooks } from './git-cover/cover-git-hooks.ts';
import { canAskNow } from './reply/can-ask.ts';
import { degradeVerdict } from './reply/degrade.ts';
import { resultToVerdict } from './reply/result-verdict.ts';
import { startBackgroundHooks } from './turn/background-hooks.ts';
import { awaitLateHooks, deferContext } from './turn/held-context.ts';
import { followTurn } from './turn/session-jobs.ts';
import { collectChanges, isStopEvent, type SessionChanges, watchForChanges } from './turn/track-changes.ts';

export interface Decided {
  /** Holds only what the provider honours, apart from `message`. */
  verdict: Verdict;
  results: LoggedHook[];
}

/** Event, matching hooks, one verdict. */
export async function decide(exchange: Exchange): Promise<Decided> {
  const { provider, call, event } = exchange;
  const timing = { defaultTimeoutMs: limit('agentHookMs', 60_000), deadline: findDeadline(exchange) };
  await awaitLateHooks(exchange, timing.deadline);
  const { results, started, changes } = await runMatchingHooks(exchange, timing);
  const merged = mergeVerdicts(results.map((result) => resultToVerdict(result, event.event, call.continued)));
  const wanted = await coverGitHooks(exchange, merged, timing.deadline);
  const degraded = degradeVerdict(wanted, provider, call.native, wanted.decision !== 'ask' || canAskNow(exchange));
  exchange.notices.push(...degraded.notices);
  const capped = changes ? capContinuations(degraded.verdict, exchange) : degraded.verdict;
  const verdict = deferContext(exchange, capped, wanted, results);
  changes?.recordResults(results, verdict.decision !== 'deny' && !call.subagent);
  return { verdict: followTurn(verdict, exchange), results: [...results, ...started] };
}

type Timing = Pick<RunContext, 'defaultTimeoutMs' | 'deadline'>;

interface HooksRun {
  results: HookResult[];
  started: LoggedHook[];
  /** There on a stop. */
  changes?: SessionChanges;
}

export async function runMatchingHooks(exchange: Exchange, timing: Timing): Promise<HooksRun> {
  const [own, ...others] = splitByWorkspace(exchange);
  const all = await runInWorkspace(own, timing);
  for (const other of others) {
    const { results, started } = await runInWorkspace(other, timing);
    all.results.push(...results);
    all.started.push(...started);
  }
  return all;
}

async function runInWorkspace(exchange: Exchange, timing: Timing): Promise<HooksRun> {
  const { call, event, hooks, workspace } = exchange;
  await consultMcpServers(exchange, timing.deadline);
  const changes = isStopEvent(event.event) ? collectChanges(exchange) : undefined;
  if (!changes) watchForChanges(exchange);
  let toolFiles: FileSet | undefined;
  const selections = selectHooks(
    hooks,
    event,
    changes?.listFiles ?? (() => (toolFiles ??= listToolFiles(call, event))),
  );
  const foreground = selections.filter(({ hook }) => !isBackgroundHook(hook));
  const run = (signal?: AbortSignal): Promise<HookResult[]> =>
    runHooks(foreground, { event, workspace, env: process.env, signal, ...timing });
  // Hooks have process groups of their own, so a provider that stops us would leave them running.
  const startsProcesses = foreground.some(({ hook }) => (hook.run ?? hook.module) !== undefined);
  const results = await (startsProcesses ? whileInterruptible(run) : run());
  // Last, so that they see what the fixers wrote.
  const background = selections.filter(({ hook }) => isBackgroundHook(hook));
  return { results, started: startBackgroundHooks(background, exchange, changes !== undefined), changes };
}

/** A provider that times us out discards the reply, denies included. The margin covers ending the hooks and a busy store. */
function findDeadline({ provider, call, startedAt }: Exchange): number {
  const seconds = provider.events[call.native]?.timeoutSeconds ?? defaultTimeoutSeconds;
  const allowedMs = limit('providerTimeoutMs', seconds * 1000);
  return startedAt + allowedMs - Math.min(10_000, allowedMs / 2);
}
