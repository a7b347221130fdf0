import { resolveRealPath } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';

/** Where agents get their homes and scratch space: apart from the job records, which no agent may write. */
export function runsPath(...segments: string[]): string {
  return resolveRealPath(statePath('runs', ...segments));
}
