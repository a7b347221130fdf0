// The start and the end of a session.
import { passReviewsOn } from '../../../findings/reviews/queue.ts';
import { endSessionJobs, inheritClearedJobs } from '../../../jobs/session-end.ts';
import { passMessagesOn } from '../../../relay/drain.ts';
import { parseSessionKey, readSession } from '../../../sessions/session.ts';
import { pruneIfDue } from '../../background/prune.ts';
import type { Exchange } from '../decode/exchange.ts';
import { mayNeedInventory, prepareInventory } from '../decode/mcp-servers.ts';
import { fitVerdict } from '../reply/fit-verdict.ts';
import { addAllMessages, rememberAddress } from '../turn/messages.ts';
import { type Branch, type HooksRun, plainBranch, runMatchingHooks, type Timing } from './branch.ts';

export const sessionStart: Branch = {
  begin(store, exchange) {
    const { call, session } = exchange;
    rememberAddress(store, exchange, true);
    // A cleared conversation goes on under this new id, and keeps its jobs and messages.
    const cleared = !call.subagent && call.cleared && inheritClearedJobs(store, session);
    if (!cleared) return;
    passMessagesOn(store, cleared, parseSessionKey(session));
    passReviewsOn(store, cleared, session);
  },
  needsMcpServers: mayNeedInventory,
  run: runStartHooks,
  async decide(exchange, timing) {
    const run = await runStartHooks(exchange, timing);
    const verdict = addAllMessages(exchange, fitVerdict(exchange, run.results));
    exchange.store.attempt(pruneIfDue);
    return { ...run, verdict };
  },
};

export const sessionEnd: Branch = {
  ...plainBranch(),
  isRepeat: (store, { session }) => Boolean(readSession(store, session)?.endedAt),
  begin(store, { call, session }) {
    // The record says whether it has really ended: a process that only borrowed the session leaves it open.
    if (!call.subagent && !call.cleared && readSession(store, session)?.endedAt) endSessionJobs(store, session);
  },
};

async function runStartHooks(exchange: Exchange, timing: Timing): Promise<HooksRun> {
  await prepareInventory(exchange);
  return runMatchingHooks(exchange, timing);
}
