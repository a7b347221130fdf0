import { globSync } from 'node:fs';
import type { ProviderSetup } from '../../providers/contracts/setup.ts';
import type { Provider } from '../../providers/provider.ts';
import { providers } from '../../providers/table.ts';
import { findProgram } from '../../system/process/find-program.ts';

export interface LoadedProvider {
  provider: Provider;
  setup: ProviderSetup;
}

export function loadProviders(): Promise<LoadedProvider[]> {
  return Promise.all(providers.map(async (provider) => ({ provider, setup: await provider.loadSetup() })));
}

/** Whether this person has had a session with the provider, or has logged in to it. */
export function isInUse({ provider, setup }: LoadedProvider): boolean {
  const cwd = setup.dataDirectory?.() ?? provider.hookSettings.home();
  return globSync([...setup.useSigns], { cwd }).length > 0;
}

export function isOnThisMachine(loaded: LoadedProvider): boolean {
  return isInUse(loaded) || findProgram(loaded.provider.name, process.env.PATH) !== undefined;
}
