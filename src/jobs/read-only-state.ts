import { isStoreUnwritable } from '../store/store.ts';
import { debugError } from '../system/debug.ts';

/** Undefined where the state can be read but not written, as in an agent's sandbox or on a full disk. Jobs can still be looked at there. */
export function unlessReadOnly<Result>(write: () => Result): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (!isStoreUnwritable(error)) throw error;
    debugError("updating a job's record", error);
    return undefined;
  }
}
