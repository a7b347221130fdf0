import { type ConfiguredHook, hookKey } from '../../config/config.ts';
import { isReview } from '../../config/reviews.ts';
import { openLedger } from '../../findings/ledger/ledger.ts';
import { findFailingStreak } from '../../findings/reviews/runs.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import type { Store } from '../../store/store.ts';
import { flattenText } from '../../system/text.ts';

/** A diagnosis for each review hook whose reviewer keeps failing. */
export function checkReviews(store: Store, hooks: readonly ConfiguredHook[], workspace: Workspace): Diagnosis[] {
  return hooks.filter(isReview).flatMap((hook) => {
    const streak = findFailingStreak(store, openLedger(workspace), hookKey(hook));
    if (!streak) return [];
    return {
      isBroken: true,
      problem: `The last ${streak.count} reviews of the hook "${hook.name}" failed, and left their commits unreviewed: ${flattenText(streak.failure, 300)}`,
      fix: `See \`agenthooks job output agent-${streak.job} --offset 0\`, then run \`agenthooks review --retry\``,
    };
  });
}
