import { isStoreError } from '../store/store.ts';
import { describeError } from '../system/errors.ts';

/** Undefined where the state can be read but not written, as in an agent's sandbox. Jobs can still be looked at there. */
export function unlessReadOnly<Result>(write: () => Result): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (isStoreError(error) && describeError(error).includes('readonly database')) return undefined;
    throw error;
  }
}
