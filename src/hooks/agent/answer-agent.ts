import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../../providers/provider.ts';
import { ownTextPrefix, recordActivity } from '../../sessions/lifecycle.ts';
import { takeUnseenNotices } from '../../sessions/notices.ts';
import { sessionKey } from '../../sessions/session.ts';
import { createOptionalStore } from '../../store/optional-store.ts';
import { isFirstSighting } from '../../store/sightings.ts';
import { describeError } from '../../system/errors.ts';
import { sha256 } from '../../system/hash.ts';
import { KiB } from '../../system/limits.ts';
import type { BoundedInput } from '../../system/stdio.ts';
import { logFiring } from '../firing-record.ts';
import { loadConfigInForce } from '../load-config.ts';
import { pruneIfDue } from '../prune.ts';
import { dropSwitchedOff } from '../switches.ts';
import { joinTexts } from '../verdicts.ts';
import type { AgentCall } from './agent-call.ts';
import { commonEventOf, createEvent } from './create-event.ts';
import { decide } from './decide.ts';
import { locateWorkspace } from './locate-workspace.ts';
import { type Delivery, type Reply, renderReply } from './reply.ts';
import { answerUnhandled } from './unhandled.ts';

/** One payload in, one reply out. It never throws: whatever goes wrong, the provider gets a reply that it accepts. */
export async function answerAgent(delivery: Delivery, input: BoundedInput): Promise<Reply> {
  let call: ProviderCall | undefined;
  try {
    const payload = parsePayload(input);
    call = decodePayload(delivery, payload);
    const { agent, configNotices } = prepare(delivery.provider, call, payload);
    if (!begin(agent, delivery, input.bytes)) return renderReply(delivery.provider, {}, call.native);
    const { verdict, results } = await decide(agent);
    const { event, startedAt, notices, store } = agent;
    const unseen = store.attempt((transaction) => {
      logFiring(transaction, { event, startedAt, results, decision: verdict.decision, notes: notices });
      if (event.event === 'session-start') pruneIfDue(transaction);
      return takeUnseenNotices(transaction, agent.session, [...configNotices, ...notices]);
    });
    const shown = unseen ?? [...configNotices, ...notices, store.problem];
    const message = joinTexts([verdict.message, ...shown.map((notice) => `${ownTextPrefix} ${notice}`)], '\n');
    return renderReply(delivery.provider, { ...verdict, message } satisfies Verdict, call.native, call);
  } catch (error) {
    return answerUnhandled(delivery, describeError(error), call);
  }
}

function parsePayload({ bytes, overLimit }: BoundedInput): unknown {
  if (overLimit) throw new Error('the payload is over the limit of 32 MiB');
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === '') throw new Error('the payload on stdin is empty');
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the payload, which may hold a secret.
    throw new Error('the payload is not complete JSON');
  }
}

function decodePayload({ provider, native }: Delivery, payload: unknown): ProviderCall {
  let call: ProviderCall;
  try {
    call = provider.decode(payload, native);
  } catch (error) {
    throw new Error(`the payload is not one of ${provider.title}'s: ${describeError(error)}`);
  }
  if (Object.hasOwn(provider.events, call.native)) return call;
  throw new Error(
    `${JSON.stringify(call.native.slice(0, 60))} is not a ${provider.title} event that this version knows`,
  );
}

function prepare(
  provider: Provider,
  call: ProviderCall,
  payload: unknown,
): { agent: AgentCall; configNotices: string[] } {
  const startedAt = Date.now();
  const workspace = locateWorkspace({
    cwd: call.cwd,
    path: call.paths[0],
    sessionDirectory: provider.sessionDirectory(),
  });
  const config = loadConfigInForce(workspace);
  const agent: AgentCall = {
    provider,
    call,
    event: createEvent(provider, call, workspace.root, payload),
    workspace,
    hooks: dropSwitchedOff(config.hooks, workspace),
    session: sessionKey({ provider: provider.name, id: call.sessionId }),
    store: createOptionalStore(),
    startedAt,
    notices: [],
  };
  // A notice shown where the provider drops it would never be shown again.
  return { agent, configNotices: provider.events[call.native]?.honours.includes('message') ? config.notices : [] };
}

/** False when another settings entry has already delivered this event. Without a store, twice is safer than never. */
function begin({ provider, call, workspace, store }: AgentCall, { entry }: Delivery, payload: Buffer): boolean {
  const isFirst = store.attempt((transaction) => {
    if (!provider.mergesIdenticalEntries && !isFirstSighting(transaction, fingerprint(payload), entry)) return false;
    recordActivity(transaction, { provider, call, event: commonEventOf(provider, call), root: workspace.root });
    return true;
  });
  return isFirst ?? true;
}

/** The ids that tell two events apart stand at the ends of a payload, and the middle can be megabytes. */
function fingerprint(payload: Buffer): string {
  const ends =
    payload.length > 8 * KiB ? Buffer.concat([payload.subarray(0, 4 * KiB), payload.subarray(-4 * KiB)]) : payload;
  return `${payload.length}:${sha256(ends).slice(0, 32)}`;
}
