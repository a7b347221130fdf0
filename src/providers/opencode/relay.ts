import { readCommandLine } from '../../system/process/command-line.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { readStrings } from '../shared/tool-names.ts';

/** The variables that say where OpenCode keeps its sessions and settings. */
const placeVariables = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'];

export const relay: ProviderRelay = {
  readAddress(payload) {
    const { session } = Object(payload);
    return {
      ...Object.fromEntries(placeVariables.map((name) => [name, process.env[name]])),
      inbox: readStrings(session, 'inbox')[0],
      agent: readStrings(session, 'agent')[0],
    };
  },
  isHeadless: (agent) => readCommandLine(agent)?.args.includes('run') ?? false,
  loadTransport: async () => (await import('./transport.ts')).createTransport(placeVariables),
};
