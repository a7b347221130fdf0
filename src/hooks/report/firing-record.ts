import type { HookEvent } from '../../protocol/event.ts';
import type { Decision } from '../../protocol/verdict.ts';
import { maskText } from '../../secrets/mask.ts';
import { type Firing, recordFiring } from '../../store/firings.ts';
import type { Store } from '../../store/store.ts';
import type { HookResult } from '../run/context.ts';

/** A hook's result, or what became of its background job. */
export type LoggedHook = Pick<HookResult, 'hook' | 'durationMs' | 'cached' | 'savedMs' | 'skipped'> & {
  status: string;
};

export interface FiringSummary {
  event: HookEvent;
  startedAt: number;
  results: readonly LoggedHook[];
  decision: Decision | undefined;
  notes?: string[];
}

export function logFiring(store: Store, { event, startedAt, results, decision, notes = [] }: FiringSummary): void {
  const firing: Firing = {
    at: startedAt,
    provider: event.provider,
    event: event.event,
    native: event.native,
    root: event.root,
    session: event.session.id || undefined,
    tool: event.tool?.name,
    decision,
    durationMs: Date.now() - startedAt,
    hooks: results.map(({ hook, status, cached, skipped, durationMs, savedMs }) => ({
      name: hook.name,
      status: cached ? 'cached' : skipped ? 'skipped' : status,
      durationMs,
      savedMs,
    })),
    notes: notes.map((note) => maskText(note)),
  };
  recordFiring(store, firing);
}
