import { debugError } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { type Store, transact } from './store.ts';

/** The store for a hook call, which must answer whether or not the state can be written. */
export interface OptionalStore {
  /** Undefined when it failed. After one failure nothing more is tried, so a locked database costs one wait. */
  attempt<Result>(work: (store: Store) => Result): Result | undefined;
  /** The failure, for the person. */
  problem: string | undefined;
}

export function createOptionalStore(): OptionalStore {
  const optional: OptionalStore = {
    problem: undefined,
    attempt(work) {
      try {
        return optional.problem ? undefined : transact(work);
      } catch (error) {
        debugError('using the store', error);
        optional.problem = `${describeError(error)} Hooks still ran, unrecorded.`;
        return undefined;
      }
    },
  };
  return optional;
}
