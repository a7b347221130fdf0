import { isGitEvent } from '../protocol/event-names.ts';
import type { HookSettings } from './config.ts';

/** The name of the built-in hook that holds a push for its reviews. */
export const findingsGate = 'open-findings';

/** The keys that only a review takes. */
export const reviewKeys = ['severity', 'maxRuns'] as const;

/** Whether a hook's answer is read as findings: that of a read-only agent that is asked for no file. */
export function isReview({ agent, readOnly, outputFile, resultFile }: HookSettings): boolean {
  return agent !== undefined && readOnly !== false && (outputFile ?? resultFile) === undefined;
}

/** The git events on which a hook needs us to run. A review needs three more, to follow rebases and show findings. */
export function listGitEvents(hook: HookSettings): string[] {
  return [
    ...(hook.on ?? []).filter(isGitEvent),
    ...(isReview(hook) ? ['post-commit', 'post-rewrite', 'pre-push'] : []),
  ];
}
