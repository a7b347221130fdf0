import { readCommandLine } from '../../system/process/command-line.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { escapeMarkup, escapeSender } from '../shared/relay-envelope.ts';
import { recordVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

export const delegationStart = '<codex_delegation>';

export const relay: ProviderRelay = {
  wrap: ({ from, text }) =>
    [
      delegationStart,
      `  <source_thread_id>${escapeSender(from)}</source_thread_id>`,
      `  <input>${escapeMarkup(text)}</input>`,
      '</codex_delegation>',
    ].join('\n'),
  readAddress: () => recordVariables(placeVariables),
  isHeadless: (agent) => readCommandLine(agent)?.args.some((arg) => arg === 'exec' || arg === 'e') ?? false,
  loadTransport: async () => (await import('./transport.ts')).transport,
};
