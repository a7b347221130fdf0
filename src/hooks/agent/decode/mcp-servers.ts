// Decides from the config alone whether an event has any use for the agent's MCP servers. Only then is the rest loaded.
import type { ConfiguredHook } from '../../../config/config.ts';
import type { Tool } from '../../../protocol/event.ts';
import { toolClasses, toolEvents } from '../../../protocol/event-names.ts';
import type { LaunchContext } from '../../../providers/contracts/mcp.ts';
import type { Provider } from '../../../providers/provider.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { matchesWildcard } from '../../../system/text.ts';
import { matchesTool } from '../../match/match-tool.ts';
import { isSubscribed, takesFiles } from '../../match/select-hooks.ts';
import type { Exchange } from './exchange.ts';

/** Whether some hook may fire on an MCP call of this agent. */
export function mayNeedInventory({ provider, hooks }: Exchange): boolean {
  return provider.loadMcpDiscovery !== undefined && hooks.some((hook) => maySeeMcpCalls(hook, provider));
}

/** Whether this is an MCP call that some hook may fire on. */
export function isWatchedMcpCall(exchange: Exchange): boolean {
  return listWatchers(exchange).length > 0;
}

/** Reads how the agent was launched. A worker has left the agent's process tree, so an `--async` call does it first. */
export async function readLaunchContext({ provider }: Exchange): Promise<LaunchContext | undefined> {
  return (await provider.loadMcpDiscovery?.())?.readLaunch();
}

/** Starts listing the agent's MCP servers and their tools, so that its first MCP call need not wait for that. */
export async function prepareInventory(exchange: Exchange): Promise<void> {
  if (mayNeedInventory(exchange)) await consultServers(exchange, ({ warmInventory }, agent) => warmInventory(agent));
}

/** Completes `tool.mcp` with the server that the call goes to. */
export async function attributeMcpCall(exchange: Exchange, deadline: number): Promise<void> {
  const { tool } = exchange.event;
  const watchers = listWatchers(exchange);
  if (!tool || watchers.length === 0) return;
  await consultServers(exchange, async ({ attributeCall }, agent) => {
    // Half of the provider's time is kept for the hooks themselves.
    const patienceMs = Math.min((deadline - Date.now()) / 2, ...watchers.flatMap(({ timeout }) => timeout ?? []));
    tool.mcp = (await attributeCall(agent, exchange.call, patienceMs)) ?? tool.mcp;
  });
}

type Attribution = typeof import('../../../launch-context/attribute-call.ts');

/** Loads the code that knows MCP servers, for `consult`. A failure becomes a notice, and costs the hooks nothing. */
async function consultServers(
  exchange: Exchange,
  consult: (attribution: Attribution, agent: Parameters<Attribution['warmInventory']>[0]) => Promise<void>,
): Promise<void> {
  const { provider, store } = exchange;
  try {
    const attribution = await import('../../../launch-context/attribute-call.ts');
    await consult(attribution, { provider, store, launch: exchange.launch ?? (await readLaunchContext(exchange)) });
  } catch (error) {
    debugError('looking up the MCP servers', error);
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

/** Matches loosely: until the call is attributed, where the server's name ends and the tool's begins is only a guess. */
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

/** Whether a hook needs a shell command or files. An MCP call has neither, so it never fires such a hook. */
function needsCommandOrFiles(hook: ConfiguredHook): boolean {
  return (hook.command ?? hook.files ?? hook.exclude ?? hook.dir) !== undefined || takesFiles(hook);
}
