import { ownTextPrefix } from '../../sessions/lifecycle.ts';
import { takeUnseenNotices } from '../../sessions/notices.ts';
import { describeError } from '../../system/errors.ts';
import type { BoundedInput } from '../../system/stdio.ts';
import { logFiring } from '../firing-record.ts';
import { pruneIfDue } from '../prune.ts';
import { joinTexts } from '../verdicts.ts';
import type { AgentCall } from './agent-call.ts';
import { beginCall } from './begin-call.ts';
import { decide } from './decide.ts';
import { detachCall } from './detached-call.ts';
import { addMessages, markMessagesSent } from './drain-messages.ts';
import { type DecodedPayload, decodeInput, prepareCall } from './prepare-call.ts';
import { type Delivery, type Reply, renderReply } from './reply.ts';
import { answerUnhandled } from './unhandled.ts';

/** One payload in, one reply out. It never throws: whatever goes wrong, the provider gets a reply that it accepts. */
export async function answerAgent(delivery: Delivery, input: BoundedInput, decoded?: DecodedPayload): Promise<Reply> {
  try {
    decoded ??= decodeInput(delivery, input);
    const agent = prepareCall(decoded, delivery.loaded);
    if (!beginCall(agent, delivery, input.bytes)) return renderReply(agent.provider, {}, agent.call.native);
    if (delivery.keepWiring && !delivery.workerArgs)
      agent.notices.push(...(await delivery.keepWiring(agent.workspace)));
    return delivery.workerArgs ? await detachCall(agent, delivery.workerArgs, input.bytes) : await answerNow(agent);
  } catch (error) {
    return answerUnhandled(
      { ...delivery, provider: decoded?.provider ?? delivery.provider },
      describeError(error),
      decoded?.call,
    );
  }
}

export async function answerNow(agent: AgentCall): Promise<Reply> {
  const { provider, call, event, config, startedAt, store } = agent;
  const { verdict: decided, results } = await decide(agent);
  const verdict = addMessages(agent, decided);
  // A notice shown where the provider drops it would never be shown again.
  const showsMessages = provider.events[call.native]?.honours.includes('message');
  const notices = [...(showsMessages ? config.notices : []), ...agent.notices];
  const unseen = store.attempt((transaction) => {
    logFiring(transaction, { event, startedAt, results, decision: verdict.decision, notes: agent.notices });
    if (event.event === 'session-start') pruneIfDue(transaction);
    return takeUnseenNotices(transaction, agent.session, notices);
  });
  const shown = (unseen ?? [...notices, store.problem]).map((notice) => `${ownTextPrefix} ${notice}`);
  const message = joinTexts([verdict.message, ...shown], '\n');
  return {
    ...renderReply(provider, { ...verdict, message }, call.native, call),
    onWritten: agent.claims.length > 0 ? () => markMessagesSent(agent) : undefined,
  };
}
