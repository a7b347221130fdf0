import { readCommandLine } from '../../system/process/command-line.ts';
import { identify } from '../../system/process/processes.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { recordVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

export const relay: ProviderRelay = {
  readAddress: () => ({
    ...recordVariables(placeVariables),
    pid: String(process.ppid),
    started: identify(process.ppid).started,
  }),
  isHeadless: (agent) =>
    readCommandLine(agent)?.args.some((arg) => /^(-p|--prompt|--output-format)(=|$)/.test(arg)) ?? false,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
