import { readCommandLine } from '../../system/process/command-line.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { escapeMarkup, escapeSender } from '../shared/relay-envelope.ts';

export const delegationStart = '<codex_delegation>';

export const relay: ProviderRelay = {
  wrap: ({ from, text }) =>
    [
      delegationStart,
      `  <source_thread_id>${escapeSender(from)}</source_thread_id>`,
      `  <input>${escapeMarkup(text)}</input>`,
      '</codex_delegation>',
    ].join('\n'),
  readAddress: () => ({ HOME: process.env.HOME, CODEX_HOME: process.env.CODEX_HOME }),
  isHeadless: (agent) => readCommandLine(agent)?.args.some((arg) => arg === 'exec' || arg === 'e') ?? false,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
