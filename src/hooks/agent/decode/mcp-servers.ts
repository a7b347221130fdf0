// Decides from the config alone whether an event has any use for the agent's MCP servers. Only then is the rest loaded.
import type { ConfiguredHook } from '../../../config/config.ts';
import type { Tool } from '../../../protocol/event.ts';
import { toolClasses, toolEvents } from '../../../protocol/event-names.ts';
import type { LaunchContext } from '../../../providers/contracts/mcp.ts';
import type { Provider } from '../../../providers/provider.ts';
import { describeError } from '../../../system/errors.ts';
import { matchesWildcard } from '../../../system/text.ts';
import { matchesTool } from '../../match/match-tool.ts';
import { isSubscribed, takesFiles } from '../../match/select-hooks.ts';
import type { Exchange } from './exchange.ts';

export function needsMcpServers(exchange: Exchange): boolean {
  const { provider, event, hooks } = exchange;
  if (event.event !== 'session-start') return listWatchers(exchange).length > 0;
  return provider.loadMcpDiscovery !== undefined && hooks.some((hook) => maySeeMcpCalls(hook, provider));
}

/** A worker has left the agent's process tree, so an `--async` call reads this first and hands it over. */
export async function readLaunchContext({ provider }: Exchange): Promise<LaunchContext | undefined> {
  return (await provider.loadMcpDiscovery?.())?.readLaunch();
}

/** Warms the inventory at session start, and completes `tool.mcp` on an MCP call. A failure costs the hooks nothing. */
export async function consultMcpServers(exchange: Exchange, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  if (!needsMcpServers(exchange)) return;
  const { provider, store, call, event } = exchange;
  try {
    const { attributeCall, warmInventory } = await import('../../../launch-context/attribute-call.ts');
    const launched = { provider, store, launch: exchange.launch ?? (await readLaunchContext(exchange)) };
    if (!event.tool) return await warmInventory(launched);
    // Half of the provider's time is kept for the hooks themselves.
    const timeouts = listWatchers(exchange).flatMap(({ timeout }) => timeout ?? []);
    const patienceMs = Math.min((deadline - Date.now()) / 2, ...timeouts);
    event.tool.mcp = (await attributeCall(launched, call, patienceMs)) ?? event.tool.mcp;
  } catch (error) {
    exchange.notices.push(`The MCP servers could not be looked up: ${describeError(error)}`);
  }
}

function listWatchers({ event, hooks }: Exchange): ConfiguredHook[] {
  const { tool } = event;
  if (!tool?.mcp) return [];
  return hooks.filter(
    (hook) =>
      isSubscribed(hook, event) &&
      !needsCommandOrFiles(hook) &&
      (hook.tool?.some((selector) => mayMatch(selector, tool)) ?? true),
  );
}

/** Until the call is attributed, where the server's name ends and the tool's begins is only a guess. */
function mayMatch(selector: string, tool: Tool): boolean {
  if (matchesTool(selector, tool)) return true;
  if (!selector.startsWith('mcp:')) return false;
  const pattern = selector.slice('mcp:'.length).replaceAll('/', '*');
  return matchesWildcard(`*${pattern.replace(/[^\w*?]/g, '?')}*`, tool.name);
}

function maySeeMcpCalls(hook: ConfiguredHook, { name, events, tools }: Provider): boolean {
  const isOnToolEvent = Object.entries(events).some(
    ([native, { event }]) =>
      event && toolEvents.includes(event) && (hook.on.includes(event) || hook.on.includes(`${name}:${native}`)),
  );
  const maySelect = (selector: string): boolean => {
    if (toolClasses.some((each) => each === selector)) return selector === 'mcp';
    const [start = ''] = selector.split(/[*?]/);
    const mayBeName = (pattern: string): boolean =>
      matchesWildcard(pattern, start) || (start !== selector && pattern.startsWith(start));
    return selector.startsWith('mcp:') || (tools.mcp?.some(mayBeName) ?? true);
  };
  return isOnToolEvent && !needsCommandOrFiles(hook) && (hook.tool?.some(maySelect) ?? true);
}

/** An MCP call has neither. */
function needsCommandOrFiles(hook: ConfiguredHook): boolean {
  return (hook.command ?? hook.files ?? hook.exclude ?? hook.dir) !== undefined || takesFiles(hook);
}
