import { providers } from '../providers/table.ts';
import { hasProcFiles } from '../system/process/processes.ts';
import { isPsForbidden } from '../system/process/ps.ts';

/** True inside an agent's sandbox, where a worker would be confined too, or die with the command that started it. */
export function isConfined(): boolean {
  return providers.some((provider) => provider.confinesThisProcess?.()) || (!hasProcFiles() && isPsForbidden());
}
