import { logAsync } from '../detach/async-log.ts';
import { startWorker } from '../detach/start-worker.ts';
import type { Launch, McpProbe } from '../providers/contracts/mcp.ts';
import type { OptionalStore } from '../store/optional-store.ts';
import type { Store } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { limit } from '../system/limits.ts';
import { identify } from '../system/process/processes.ts';
import { sleep } from '../system/wait.ts';
import { computeCacheKey } from './cache-key.ts';
import { type Inventory, readInventory, recordClaim, recordFailure, touchInventory } from './inventory-cache.ts';
import type { KnownServer } from './known-servers.ts';

interface InventoryRequest {
  provider: string;
  launch: Launch;
  probe: McpProbe;
  store: OptionalStore;
}

/**
 * Starts a probe if one is due, and waits for it, or for another hook's, for as long as `patienceMs`. Returns the
 * latest list of servers, however old.
 */
export async function refreshInventory(
  request: InventoryRequest,
  patienceMs: number,
): Promise<KnownServer[] | undefined> {
  const { provider, launch, probe, store } = request;
  const deadline = performance.now() + Math.min(patienceMs, limit('mcpWaitMs', 16_000));
  const key = computeCacheKey(provider, launch, probe);
  // The write lock is held from the look to the claim, so of many hooks only one finds the probe due.
  let inventory = store.attempt((transaction): Inventory => {
    touchInventory(transaction, key);
    const isDue = readInventory(transaction, key).state === 'due';
    if (isDue && process.env.AGENTHOOKS_MCP_PROBE !== '0') startProbe(transaction, key, request);
    return readInventory(transaction, key);
  });
  for (let pauseMs = 25; inventory?.state === 'probing'; pauseMs = Math.min(pauseMs * 2, 250)) {
    const leftMs = deadline - performance.now();
    if (leftMs <= 0) break;
    await sleep(Math.min(pauseMs, leftMs));
    inventory = store.attempt((transaction) => readInventory(transaction, key)) ?? { ...inventory, state: 'not-due' };
  }
  debug(
    `MCP servers of ${provider}: ${inventory?.servers?.length ?? 'none'} cached, probe ${inventory?.state ?? 'unknown'}`,
  );
  return inventory?.servers;
}

function startProbe(store: Store, key: string, { provider, launch }: InventoryRequest): void {
  try {
    const payload = JSON.stringify({ provider, key });
    const worker = identify(startWorker({ kind: 'mcp-probe', payload, context: launch }));
    if (!worker.started) throw new Error('the worker ended at once');
    recordClaim(store, key, worker);
  } catch (error) {
    logAsync('mcp-probe', describeError(error));
    recordFailure(store, key);
  }
}
