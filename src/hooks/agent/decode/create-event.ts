import type { HookEvent } from '../../../protocol/event.ts';
import type { AgentEventName } from '../../../protocol/event-names.ts';
import type { Provider, ProviderCall } from '../../../providers/provider.ts';

export function commonEventOf(provider: Provider, call: ProviderCall): AgentEventName | undefined {
  return call.nativeOnly ? undefined : (call.event ?? provider.events[call.native]?.event);
}

/** Builds the event that hooks receive. Its `files` stay empty here, since each hook gets its own. */
export function createEvent(provider: Provider, call: ProviderCall, root: string, raw: unknown): HookEvent {
  return {
    provider: provider.name,
    event: commonEventOf(provider, call) ?? `${provider.name}:${call.native}`,
    native: call.native,
    session: { id: call.sessionId, turn: call.turnId, agent: call.subagent?.id },
    cwd: call.cwd,
    root,
    files: [],
    tool: call.tool,
    prompt: call.prompt,
    raw,
  };
}
