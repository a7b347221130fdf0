import { readCommandLine } from '../../system/process/command-line.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { readStrings } from '../shared/fields.ts';
import { recordVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

export const relay: ProviderRelay = {
  readAddress(payload) {
    const { session } = Object(payload);
    return {
      ...recordVariables(placeVariables),
      inbox: readStrings(session, 'inbox')[0],
      agent: readStrings(session, 'agent')[0],
    };
  },
  isHeadless: (agent) => readCommandLine(agent)?.args.includes('run') ?? false,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
