import type { ProviderRelay } from '../contracts/relay.ts';
import { readStrings } from '../shared/tool-names.ts';

export const relay: ProviderRelay = {
  readAddress(payload) {
    const { HOME, CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR, CLAUDE_CODE_SESSION_ID, CLAUDE_CODE_MESSAGING_SOCKET } =
      process.env;
    // A socket that came with another session's id was inherited, and leads to that session.
    const isOwn = CLAUDE_CODE_SESSION_ID === readStrings(payload, 'session_id')[0];
    const [mode] = readStrings(payload, 'permission_mode');
    return {
      HOME,
      CLAUDE_CONFIG_DIR,
      project: CLAUDE_PROJECT_DIR,
      inbox: isOwn ? CLAUDE_CODE_MESSAGING_SOCKET : undefined,
      mode,
    };
  },
  isHeadless: () => process.env.CLAUDE_CODE_SESSION_ATTENDED === '0',
  // Claude shows the model a stop's reason twice.
  takesContextOnStop: true,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
