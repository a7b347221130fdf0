// The parameters of client.sh, and the names and marks that the executable shares with it.
import { MiB } from '../system/limits.ts';
import { renderScript } from '../system/shell-script.ts';
import { protocolVersion } from './address.ts';
import client from './client.sh?raw';
import { listServedEntries } from './served-events.ts';

export const slotCount = 32;
export const ticketVariable = 'AGENTHOOKS_WARM_TICKET';
/** Follows the payload, to a worker or a cold call. It must never change: any release's launcher can start any executable. */
export const endMark = '.';
/** Ends a line that holds a reply. Any other line means "go cold". */
export const replyMark = '=';

/** Defines `ah_try_warm` for the launcher. */
export function renderClientScript(): string {
  return renderScript(client, {
    ah_served: ` ${listServedEntries().join(' ')} `,
    ah_own_protocol: protocolVersion,
    ah_slot_count: slotCount,
    // One byte past the payload limit is enough for the cold call to refuse it.
    ah_read_bytes: 32 * MiB + 1,
    // Anything larger would swell the worker and hold up its other callers.
    ah_sent_characters: MiB,
  });
}
