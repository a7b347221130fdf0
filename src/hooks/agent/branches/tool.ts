// A tool call: guards before it, and fixers, checks and news after it.
import { mergeVerdicts } from '../../run/results/verdicts.ts';
import { recordEnd, recordStart } from '../changes/record-calls.ts';
import { keepBaseline } from '../changes/track-changes.ts';
import type { Exchange } from '../decode/exchange.ts';
import { attributeMcpCall, isWatchedMcpCall } from '../decode/mcp-servers.ts';
import { splitByWorkspace } from '../decode/split-exchange.ts';
import { coverGitGates, coverNewCommits } from '../git-cover/cover-git-hooks.ts';
import { fitVerdict, mergeResults } from '../reply/fit-verdict.ts';
import { awaitHiddenFiles } from '../turn/await-hidden-files.ts';
import { releaseAsContext } from '../turn/held-context.ts';
import { addOwnMessages } from '../turn/messages.ts';
import { type Branch, type HooksRun, joinRuns, plainBranch, runMatchingHooks, type Timing } from './branch.ts';

/** The base of the two branches below, and itself the branch of a provider's own tool events. */
export const anyTool: Branch = { ...plainBranch(runToolHooks), needsMcpServers: isWatchedMcpCall };

export const beforeTool: Branch = {
  ...anyTool,
  async decide(exchange, timing) {
    const waited = await awaitHiddenFiles(exchange, timing.deadline);
    const run = await runToolHooks(exchange, timing);
    const merged = mergeVerdicts([mergeResults(exchange, run.results), waited]);
    const wanted = await coverGitGates(exchange, merged, timing.deadline);
    const verdict = fitVerdict(exchange, run.results, wanted);
    await recordStart(exchange, verdict);
    return { ...run, verdict };
  },
};

export const afterTool: Branch = {
  ...anyTool,
  begin: recordEnd,
  async decide(exchange, timing) {
    const run = await runToolHooks(exchange, timing);
    const merged = mergeVerdicts([mergeResults(exchange, run.results), { context: run.rewrites }]);
    const wanted = await coverNewCommits(exchange, merged, timing.deadline);
    const verdict = releaseAsContext(exchange, fitVerdict(exchange, run.results, wanted));
    return { ...run, verdict: addOwnMessages(exchange, verdict) };
  },
};

async function runToolHooks(exchange: Exchange, timing: Timing): Promise<HooksRun> {
  const { event, tool } = exchange.event;
  const hasEdited = event === 'post-tool' && tool?.class === 'edit';
  const runs: HooksRun[] = [];
  for (const share of splitByWorkspace(exchange)) {
    await attributeMcpCall(share, timing.deadline ?? Number.POSITIVE_INFINITY);
    keepBaseline(share, { hasEdited });
    runs.push(await runMatchingHooks(share, timing));
  }
  return joinRuns(runs);
}
