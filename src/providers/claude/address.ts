import type { SessionAddress } from '../contracts/relay.ts';
import { readStrings } from '../shared/fields.ts';
import { recordVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

/** How to reach the session whose hook this is. */
export function readAddress(payload: unknown): SessionAddress {
  const { CLAUDE_PROJECT_DIR, CLAUDE_CODE_SESSION_ID, CLAUDE_CODE_MESSAGING_SOCKET } = process.env;
  // A socket that came with another session's id was inherited, and leads to that session.
  const isOwn = CLAUDE_CODE_SESSION_ID === readStrings(payload, 'session_id')[0];
  const [mode] = readStrings(payload, 'permission_mode');
  return {
    ...recordVariables(placeVariables),
    project: CLAUDE_PROJECT_DIR,
    inbox: isOwn ? CLAUDE_CODE_MESSAGING_SOCKET : undefined,
    mode,
  };
}
