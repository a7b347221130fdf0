import type { ConfiguredHook } from '../../config/config.ts';
import { needsCallRecords } from '../../hooks/agent/changes/needs.ts';
import type { ToolClass } from '../../protocol/event.ts';
import type { AgentEventName } from '../../protocol/event-names.ts';
import type { Subscription } from '../../providers/contracts/setup.ts';
import type { Provider } from '../../providers/provider.ts';

const changers: readonly ToolClass[] = ['edit', 'shell', 'mcp'];
const recorded: Partial<Record<AgentEventName, readonly ToolClass[]>> = {
  // Reads are included so that a session which changes nothing still shows that its calls reach us.
  'pre-tool': [...changers, 'read'],
  permission: changers,
  'post-tool': changers,
  'tool-error': changers,
};

/** The start and the end of each call that may change a file, if some hook has to know who changed it. */
export function listCallSubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  if (!needsCallRecords({ provider, hooks })) return [];
  return Object.entries(provider.events).flatMap(([native, { event, firesUnasked }]) => {
    const classes = event && !firesUnasked ? recorded[event] : undefined;
    return classes ? { native, tools: classes.flatMap((each) => provider.tools[each] ?? []) } : [];
  });
}
