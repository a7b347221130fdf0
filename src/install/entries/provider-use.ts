import { globSync } from 'node:fs';
import type { ProviderSetup } from '../../providers/contracts/setup.ts';

/** Whether this person has had a session with the agent, or has logged in to it. */
export function isInUse({ homeDirectory, dataDirectory = homeDirectory, useSigns }: ProviderSetup): boolean {
  return globSync([...useSigns], { cwd: dataDirectory() }).length > 0;
}
