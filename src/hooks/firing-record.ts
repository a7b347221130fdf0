import type { HookEvent } from '../protocol/event.ts';
import type { Decision } from '../protocol/verdict.ts';
import { type Firing, recordFiring } from '../store/firings.ts';
import type { Store } from '../store/store.ts';
import type { HookResult } from './hook-run.ts';

export interface FiringSummary {
  event: HookEvent;
  startedAt: number;
  results: readonly HookResult[];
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
    hooks: results.map(({ hook, status, durationMs }) => ({ name: hook.name, status, durationMs })),
    notes,
  };
  recordFiring(store, firing);
}
