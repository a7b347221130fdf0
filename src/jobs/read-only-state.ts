import { isStoreUnwritable } from '../store/store.ts';
import { debugError } from '../system/debug.ts';

/**
 * Tries a write to the store, and gives undefined where it cannot be written, as in an agent's sandbox or on a full
 * disk. Reading jobs must still work there.
 */
export function unlessReadOnly<Result>(write: () => Result): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (!isStoreUnwritable(error)) throw error;
    debugError("updating a job's record", error);
    return undefined;
  }
}
