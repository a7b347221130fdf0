import type { OptionalStore } from '../../store/optional-store.ts';
import { recordFiring } from '../../store/record-firing.ts';
import type { Store } from '../../store/store.ts';
import { deferFiring } from './deferred-firings.ts';
import { draftFiring, type FiringSummary } from './firing-record.ts';

/** Logs a call, or leaves it for later if the state cannot be written. `alongside` joins the same transaction. */
export function logFiring<Result>(
  store: OptionalStore,
  summary: FiringSummary,
  alongside?: (store: Store) => Result,
): Result | undefined {
  const firing = draftFiring(summary);
  const result = store.attempt((transaction) => {
    recordFiring(transaction, firing);
    return alongside?.(transaction);
  });
  if (store.problem) deferFiring(summary.workspace, firing);
  return result;
}
