import { readCommandLine } from '../../system/command-line.ts';
import { identify } from '../../system/processes.ts';
import type { ProviderRelay } from '../relay.ts';

export const relay: ProviderRelay = {
  readAddress() {
    const { HOME, COPILOT_HOME } = process.env;
    return { HOME, COPILOT_HOME, pid: String(process.ppid), started: identify(process.ppid).started };
  },
  isHeadless: (agent) =>
    readCommandLine(agent)?.args.some((arg) => /^(-p|--prompt|--output-format)(=|$)/.test(arg)) ?? false,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
