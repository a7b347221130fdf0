import { isStoreUnwritable } from '../store/store.ts';

/** Undefined where the state can be read but not written, as in an agent's sandbox or on a full disk. Jobs can still be looked at there. */
export function unlessReadOnly<Result>(write: () => Result): Result | undefined {
  try {
    return write();
  } catch (error) {
    if (isStoreUnwritable(error)) return undefined;
    throw error;
  }
}
