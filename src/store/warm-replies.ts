// The last reply in each of a warm worker's slots, stored along with the call's other writes. If the worker dies before
// the caller has it, the cold call repeats it, and so records nothing twice.
import type { Store } from './store.ts';

/** Names one call. The caller has it before anything is written. */
export interface Ticket {
  slot: string;
  number: number;
}

export function recordWarmReply(store: Store, { slot, number }: Ticket, reply: string): void {
  store.run('INSERT OR REPLACE INTO warm_replies VALUES (?, ?, ?, ?)', slot, number, reply, Date.now());
}

export function pruneWarmReplies(store: Store, cutoff: number): void {
  store.run('DELETE FROM warm_replies WHERE at < ?', cutoff);
}

export function findWarmReply(store: Store, { slot, number }: Ticket): string | undefined {
  return store.get<{ reply: string }>('SELECT reply FROM warm_replies WHERE slot = ? AND number = ?', slot, number)
    ?.reply;
}
