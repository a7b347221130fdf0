import { providers } from '../providers/table.ts';

/** True inside an agent's sandbox, where a worker would die with the command that started it. */
export function isConfined(): boolean {
  return providers.some((provider) => provider.confinesThisProcess?.());
}
