import type { McpCall } from '../protocol/event.ts';
import type { LaunchContext } from '../providers/contracts/mcp.ts';
import type { Provider, ProviderCall } from '../providers/provider.ts';
import type { OptionalStore } from '../store/optional-store.ts';
import { debug } from '../system/debug.ts';
import { describeCall, describeServers, findCandidates } from './known-servers.ts';
import { maskEndpoint } from './mask.ts';
import { refreshInventory } from './refresh-inventory.ts';

interface LaunchedAgent {
  provider: Provider;
  store: OptionalStore;
  /** Undefined for a provider that has no discovery. */
  launch: LaunchContext | undefined;
}

/** Has a worker list the agent's servers, so that the first MCP call finds them ready. It does not wait. */
export async function warmInventory({ provider, store, launch }: LaunchedAgent): Promise<void> {
  if (!launch || launch === 'unreplayable') return;
  const probe = (await provider.loadMcpDiscovery?.())?.findSources(launch).probe;
  if (probe) await refreshInventory({ provider: provider.name, launch, probe, store }, 0);
}

/** The MCP server that a tool call goes to, with its URL or command. Undefined when that cannot be told for certain. */
export async function attributeCall(
  { provider, store, launch }: LaunchedAgent,
  { tool, mcpServer }: ProviderCall,
  patienceMs: number,
): Promise<McpCall | undefined> {
  if (!tool?.mcp) return undefined;
  if (mcpServer?.url ?? mcpServer?.command) return { ...tool.mcp, ...maskEndpoint(mcpServer) };
  const discovery = await provider.loadMcpDiscovery?.();
  if (!discovery || !launch || launch === 'unreplayable') return undefined;
  const { given = [], probe, readConfigured } = discovery.findSources(launch);
  let candidates = findCandidates(describeServers(given, discovery), tool.name, mcpServer?.name);
  if (candidates.length === 0) {
    const probed = probe && (await refreshInventory({ provider: provider.name, launch, probe, store }, patienceMs));
    const servers = probed ?? describeServers(readConfigured?.() ?? [], discovery);
    candidates = findCandidates(servers, tool.name, mcpServer?.name);
  }
  const [server, rival] = candidates;
  if (!server || rival) debug(`the MCP call fits ${candidates.length} known servers, so its server is not known`);
  return server && !rival ? describeCall(server, tool.name, tool.mcp) : undefined;
}
