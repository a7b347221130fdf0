import type { ConfiguredHook } from '../../../config/config.ts';
import type { ConfigInForce } from '../../../config/config-in-force.ts';
import type { Workspace } from '../../../git/workspace.ts';
import type { HookEvent } from '../../../protocol/event.ts';
import type { LaunchContext } from '../../../providers/contracts/mcp.ts';
import type { Effect, Provider, ProviderCall } from '../../../providers/provider.ts';
import type { Claim } from '../../../relay/outbox.ts';
import type { OptionalStore } from '../../../store/optional-store.ts';

/** One event from an agent, with all that the steps of answering it share. */
export interface Exchange {
  provider: Provider;
  call: ProviderCall;
  event: HookEvent;
  workspace: Workspace;
  config: ConfigInForce;
  /** The approved hooks that are not switched off, for every event. */
  hooks: ConfiguredHook[];
  /** The session's key in the store. */
  session: string;
  store: OptionalStore;
  startedAt: number;
  /** The messages that the reply carries. */
  claims: Claim[];
  /** In a worker, how the agent was launched, as the call read it before it detached. */
  launch?: LaunchContext;
  /** Our own remarks for the person, each shown once in a session and kept in the log. */
  notices: string[];
}

/** Whether the provider honours this part of a verdict on the call's event. */
export function honours({ provider, call }: Pick<Exchange, 'provider' | 'call'>, effect: Effect): boolean {
  return provider.events[call.native]?.honours.includes(effect) ?? false;
}
