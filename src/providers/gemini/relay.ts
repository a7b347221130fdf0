import { closeSync, openSync, readlinkSync } from 'node:fs';
import { readCommandLine } from '../../system/process/command-line.ts';
import type { ProcessInfo } from '../../system/process/processes.ts';
import type { ProviderRelay } from '../contracts/relay.ts';
import { recordVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

export const relay: ProviderRelay = {
  readAddress: () => recordVariables(placeVariables),
  isHeadless,
  loadTransport: async () => (await import('./transport.ts')).transport,
};

/** Gemini's own rule: CI, a prompt flag, or input or output that is no terminal. */
function isHeadless(agent: ProcessInfo): boolean {
  const { CI, GITHUB_ACTIONS } = process.env;
  if (CI === 'true' || GITHUB_ACTIONS === 'true') return true;
  const hasPrompt = readCommandLine(agent)?.args.some((arg) => /^(-p|--prompt)(=|$)/.test(arg));
  return hasPrompt || !usesTerminal(agent);
}

function usesTerminal({ pid }: ProcessInfo): boolean {
  try {
    if (process.platform === 'linux') {
      return [0, 1].every((descriptor) => /^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/${descriptor}`)));
    }
    // Elsewhere another process's descriptors are hidden, but a hook shares its controlling terminal.
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
