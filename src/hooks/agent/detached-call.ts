// The two halves of `--async`: the provider gets its no-op at once, and a worker runs the hooks.

import { logAsync } from '../../detach/async-log.ts';
import { startWorker } from '../../detach/start-worker.ts';
import type { LaunchContext } from '../../providers/contracts/mcp.ts';
import type { Store } from '../../store/store.ts';
import { debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { isSubscribed } from '../match/select-hooks.ts';
import { logFiring } from '../report/log-firing.ts';
import { backgroundTimeoutMs } from '../run/context.ts';
import { chooseBranch } from './decide.ts';
import type { Exchange } from './decode/exchange.ts';
import { prepareInventory, readLaunchContext } from './decode/mcp-servers.ts';
import { decodeInput, openExchange } from './decode/open-exchange.ts';
import { type Invocation, type Reply, renderReply } from './reply/reply.ts';

/** The caller's half: it starts a worker if some hook is on this event. */
export async function detachCall(exchange: Exchange, args: readonly string[], payload: Buffer): Promise<Reply> {
  const { provider, call, event, hooks, store } = exchange;
  const reply = renderReply(provider, {}, call.native);
  const branch = chooseBranch(exchange);
  const isWanted = hooks.some((hook) => isSubscribed(hook, event));
  const detach = (transaction: Store): void => branch.detach?.(transaction, exchange);
  if (isWanted) store.attempt(detach);
  else logFiring(store, { ...exchange, results: [] }, detach);
  try {
    const needsServers = branch.needsMcpServers?.(exchange);
    const context = needsServers ? await readLaunchContext(exchange) : undefined;
    if (isWanted) startWorker({ kind: 'event', payload, args, context });
    else if (needsServers) await prepareInventory(exchange);
    return reply;
  } catch (error) {
    debugError('detaching the call', error);
    logAsync('event', `async: ${describeError(error)}`);
    return { ...reply, stderr: `agenthooks: async: ${describeError(error)}\n` };
  }
}

/** The worker's half. No agent reads it, so verdicts have no effect, and what the hooks print goes to the async log. */
export async function runDetachedHooks(invocation: Invocation, payload: Buffer, context: unknown): Promise<void> {
  const exchange = openExchange(decodeInput(invocation, { bytes: payload, overLimit: false }));
  exchange.launch = (context as LaunchContext | undefined) ?? 'unreplayable';
  const { event, store } = exchange;
  const { results, started } = await chooseBranch(exchange).run(exchange, { defaultTimeoutMs: backgroundTimeoutMs() });
  for (const { hook, status, cause, output } of results) {
    logAsync('event', `${event.event} hook ${hook.name} ${status}${cause ? ` (${cause})` : ''}`, output);
  }
  logFiring(store, { ...exchange, results: [...results, ...started] });
}
