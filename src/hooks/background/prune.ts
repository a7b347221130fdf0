import { pruneCheckpoints } from '../../checkpoints/prune.ts';
import { pruneLostLedgers } from '../../findings/ledger/ledger.ts';
import { pruneCheckouts } from '../../git/scratch/kept-checkouts.ts';
import { pruneJobs } from '../../jobs/prune-jobs.ts';
import { pruneMessages } from '../../relay/message-store.ts';
import { claimPruning, pruneSessions } from '../../sessions/prune.ts';
import { pruneLog } from '../../store/record-firing.ts';
import type { Store } from '../../store/store.ts';
import { pruneWarmReplies } from '../../store/warm-replies.ts';
import { pruneCachedPasses } from '../run/cache/cached-passes.ts';

/** Deletes old records, if it is time to. Nothing runs on a schedule, so hook calls that are in no hurry do this. */
export function pruneIfDue(store: Store): void {
  const cutoff = claimPruning(store);
  if (cutoff === undefined) return;
  pruneCachedPasses(store, cutoff);
  pruneWarmReplies(store, cutoff);
  pruneMessages(store, cutoff);
  pruneJobs(store, cutoff);
  pruneLog(store, cutoff);
  pruneSessions(store, cutoff);
  pruneLostLedgers(store);
  pruneCheckpoints();
  pruneCheckouts(cutoff);
}
