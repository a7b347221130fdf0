import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult } from '../context.ts';
import { addFailure } from './combine-results.ts';

/** Fails a hook that could not be given all its files. It is no crash, which an agent event would let through. */
export function failForMisnamed({ misnamed = [] }: Selection, result: ActionResult): ActionResult {
  if (misnamed.length === 0) return result;
  const lines = misnamed.map((path) => `${path} cannot be checked, because its name is not UTF-8.\n`);
  const advice = 'Rename such a file, or leave it out with the hook\'s "exclude".\n';
  return addFailure(result, 'a file name is not UTF-8', lines.join('') + advice);
}
