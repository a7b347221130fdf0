import type { Verdict } from '../../protocol/verdict.ts';
import { defaultTimeoutSeconds } from '../../providers/provider.ts';
import { whileInterruptible } from '../../system/interruption.ts';
import { limit } from '../../system/limits.ts';
import { startAgentHookJobs } from '../background/agent-background.ts';
import { isBackgroundHook } from '../background/hook-job.ts';
import { followTurn } from '../background/session-jobs.ts';
import type { LoggedHook } from '../firing-record.ts';
import type { HookResult, RunContext } from '../hook-run.ts';
import { runHooks } from '../run-hooks.ts';
import { type FileSet, selectHooks } from '../select-hooks.ts';
import { mergeVerdicts } from '../verdicts.ts';
import type { AgentCall } from './agent-call.ts';
import { canAskNow } from './can-ask.ts';
import { listToolFiles } from './create-event.ts';
import { awaitLateHooks, deferContext } from './deferred-context.ts';
import { degradeVerdict } from './degrade.ts';
import { coverGitHooks } from './git-cover/cover-git-hooks.ts';
import { consultMcpServers } from './mcp-servers.ts';
import { resultToVerdict } from './result-verdict.ts';
import { splitByWorkspace } from './split-call.ts';
import { capContinuations } from './stop-gate.ts';
import { collectChanges, isStopEvent, type SessionChanges, watchForChanges } from './track-changes.ts';

export interface Decided {
  /** Holds only what the provider honours, apart from `message`. */
  verdict: Verdict;
  results: LoggedHook[];
}

/** Event, matching hooks, one verdict. */
export async function decide(agent: AgentCall): Promise<Decided> {
  const { provider, call, event } = agent;
  const timing = { defaultTimeoutMs: limit('agentHookMs', 60_000), deadline: findDeadline(agent) };
  await awaitLateHooks(agent, timing.deadline);
  const { results, started, changes } = await runMatchingHooks(agent, timing);
  const merged = mergeVerdicts(results.map((result) => resultToVerdict(result, event.event, call.continued)));
  const wanted = await coverGitHooks(agent, merged, timing.deadline);
  const degraded = degradeVerdict(wanted, provider, call.native, wanted.decision !== 'ask' || canAskNow(agent));
  agent.notices.push(...degraded.notices);
  const capped = changes ? capContinuations(degraded.verdict, agent) : degraded.verdict;
  const verdict = deferContext(agent, capped, wanted, results);
  changes?.recordResults(results, verdict.decision !== 'deny' && !call.subagent);
  return { verdict: followTurn(verdict, agent), results: [...results, ...started] };
}

type Timing = Pick<RunContext, 'defaultTimeoutMs' | 'deadline'>;

interface HooksRun {
  results: HookResult[];
  started: LoggedHook[];
  /** There on a stop. */
  changes?: SessionChanges;
}

export async function runMatchingHooks(agent: AgentCall, timing: Timing): Promise<HooksRun> {
  const [own, ...others] = splitByWorkspace(agent);
  const all = await runInWorkspace(own, timing);
  for (const other of others) {
    const { results, started } = await runInWorkspace(other, timing);
    all.results.push(...results);
    all.started.push(...started);
  }
  return all;
}

async function runInWorkspace(agent: AgentCall, timing: Timing): Promise<HooksRun> {
  const { call, event, hooks, workspace } = agent;
  await consultMcpServers(agent, timing.deadline);
  const changes = isStopEvent(event.event) ? collectChanges(agent) : undefined;
  if (!changes) watchForChanges(agent);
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
  return { results, started: startAgentHookJobs(background, agent, changes !== undefined), changes };
}

/** A provider that times us out discards the reply, denies included. The margin covers ending the hooks and a busy store. */
function findDeadline({ provider, call, startedAt }: AgentCall): number {
  const seconds = provider.events[call.native]?.timeoutSeconds ?? defaultTimeoutSeconds;
  const allowedMs = limit('providerTimeoutMs', seconds * 1000);
  return startedAt + allowedMs - Math.min(10_000, allowedMs / 2);
}
