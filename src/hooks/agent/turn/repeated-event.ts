import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { readSession } from '../../../sessions/session.ts';
import type { Store } from '../../../store/store.ts';
import type { Exchange } from '../decode/exchange.ts';

/** The end of a session that has ended, or a stop hook's reason that comes back as a prompt in the turn it continued. */
export function isRepeatedEvent(store: Store, { provider, call, event, session }: Exchange): boolean {
  if (!provider.events[call.native]?.repeats) return false;
  const known = readSession(store, session);
  if (event.event === 'session-end') return Boolean(known?.endedAt);
  return known?.turnOpen === 1 && call.prompt?.startsWith(ownTextPrefix) === true;
}
