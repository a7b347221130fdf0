import type { ProviderRelay } from '../contracts/relay.ts';
import { readAddress } from './address.ts';

export const relay: ProviderRelay = {
  readAddress,
  isHeadless: () => process.env.CLAUDE_CODE_SESSION_ATTENDED === '0',
  // Claude shows the model a stop's reason twice.
  takesContextOnStop: true,
  wakesFromHook: true,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
