import type { Handoff } from '../detach/handoff.ts';
import type { LaunchContext } from '../providers/contracts/mcp.ts';
import { findProvider } from '../providers/table.ts';
import { transact } from '../store/store.ts';
import { limit, MiB } from '../system/limits.ts';
import { whileInterruptible } from '../system/process/interruption.ts';
import { type ProcessEnding, runProcess } from '../system/process/run-process.ts';
import { readLaunchEnvironment } from './cache-key.ts';
import { recordFailure, recordServers } from './inventory-cache.ts';
import { describeServers, type KnownServer } from './known-servers.ts';

const outputLimitBytes = 8 * MiB;

/** Runs a probe and stores its servers. Errors are logged, so they omit its arguments and output: both hold secrets. */
export async function runProbeWorker({ payload, context }: Handoff): Promise<void> {
  const { provider, key } = JSON.parse(payload.toString());
  try {
    const servers = await probeServers(provider, context as LaunchContext);
    transact((store) => recordServers(store, key, servers));
  } catch (error) {
    transact((store) => recordFailure(store, key));
    throw error;
  }
}

async function probeServers(provider: string, launch: LaunchContext): Promise<KnownServer[]> {
  const fail = (cause: string): Error => new Error(`could not list the MCP servers of ${provider}: ${cause}`);
  const discovery = await findProvider(provider)?.loadMcpDiscovery?.();
  const probe = launch !== 'unreplayable' && discovery?.findSources(launch).probe;
  if (!discovery || !probe) throw fail('its launch cannot be replayed');
  const chunks: Buffer[] = [];
  let size = 0;
  const ending = await whileInterruptible((signal) =>
    runProcess({
      program: probe.program,
      args: probe.args,
      cwd: launch.directory,
      // Turn hooks and probes off: a hook fired by the agent, or by a server that it starts, must not probe again.
      env: { ...readLaunchEnvironment(probe), AGENTHOOKS: '0', AGENTHOOKS_MCP_PROBE: '0' },
      input: '',
      onOutput: (chunk) => {
        size += chunk.length;
        if (size <= outputLimitBytes) chunks.push(Buffer.from(chunk));
      },
      onError: () => {},
      timeoutMs: limit('mcpProbeMs', 15_000),
      signal,
    }),
  );
  if (ending.kind !== 'exit' || ending.code !== 0) throw fail(describeEnding(ending));
  if (size > outputLimitBytes) throw fail('its output is over the limit of 8 MiB');
  try {
    return describeServers(probe.parse(Buffer.concat(chunks).toString()), discovery);
  } catch {
    throw fail('its output is not a list of servers');
  }
}

function describeEnding(ending: ProcessEnding): string {
  if (ending.kind === 'exit') return `it exited with ${ending.code}`;
  if (ending.kind === 'timeout') return 'it ran out of time';
  return ending.kind === 'not-started' ? 'it did not start' : 'it was stopped';
}
