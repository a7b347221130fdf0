import { findCallersGeneration } from '../../../sessions/children/hook-source.ts';
import { isLive } from '../../../sessions/children/roster.ts';
import type { Store } from '../../../store/store.ts';
import type { Exchange } from '../decode/exchange.ts';

/** Such a stop must not be given what is meant for the conversation itself. */
export function mayBeSubagentsStop(store: Store, { provider, session }: Exchange): boolean {
  if (!provider.hidesSubagentStops) return false;
  return findCallersGeneration(store, session)?.roster.threads.some(isLive) ?? false;
}
