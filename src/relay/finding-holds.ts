// Why a message with findings has to wait, though its session could take it.
import { selectJobs } from '../jobs/job.ts';
import { repositoryProvider } from '../sessions/session.ts';
import type { Store } from '../store/store.ts';
import { limit } from '../system/limits.ts';
import { isAlive } from '../system/process/processes.ts';
import type { Draft } from './message.ts';

export type Hold = 'round-limit' | 'review-pending' | 'other-branch';

/** `session` is the one that would take the message. */
export function findHold(store: Store, { result, target }: Draft, session: string): Hold | undefined {
  if (!result?.findings) return undefined;
  const { lane, job, isAway } = result.findings;
  if (isAway && target.provider === repositoryProvider) return 'other-branch';
  const rounds = store.get<{ n: number }>('SELECT findingRounds AS n FROM relay_targets WHERE session = ?', session);
  if ((rounds?.n ?? 0) >= roundLimit()) return 'round-limit';
  // The commits made meanwhile may have fixed these. It waits for one review only, or a busy author would never hear.
  const later = selectJobs(store, 'lane = ? AND number > ?', lane, job);
  const hasHadOne = later.some(({ startedAt, settledAt }) => startedAt !== null && settledAt !== null);
  const isPending = !hasHadOne && later.some(({ settledAt, keeper }) => settledAt === null && isAlive(keeper));
  return isPending ? 'review-pending' : undefined;
}

export function roundLimit(): number {
  return limit('findingRounds', 3);
}

/** Counts one delivery of these messages, if any has findings. One that started no turn is given back with -1. */
export function countRound(store: Store, session: string, messages: readonly Draft[], change: 1 | -1): void {
  if (!messages.some(({ result }) => result?.findings)) return;
  const sql = `INSERT INTO relay_targets (session, findingRounds) SELECT key, max(?2, 0) FROM sessions WHERE key = ?1
    ON CONFLICT DO UPDATE SET findingRounds = max(findingRounds + ?2, 0)`;
  store.run(sql, session, change);
}
