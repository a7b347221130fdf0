import { describeError } from '../../../../system/errors.ts';
import type { DraftHook, DraftSettings } from '../../draft/draft.ts';

/** Something that was not carried over. It stays where it is, and runs as it did. */
export interface Leftover {
  source: string;
  reason: string;
}

export interface ConvertedHook extends DraftHook {
  /** Stands for the hook in others' `after` and `waitFor`, until each has its final name. */
  id: string;
  /** What one person's own file changes. */
  local?: DraftSettings;
  isLocalOnly?: boolean;
  isLintStagedTask?: boolean;
  /** Why it still calls lint-staged, where its tasks could not be carried over. */
  lintStagedObstacle?: string;
}

export interface Conversion {
  /** The other tool, which is also the name of its npm package. */
  tool: string;
  hooks: ConvertedHook[];
  leftovers: Leftover[];
}

/**
 * Adds the hooks that `convert` returns, or a leftover with the reason that it throws. Returns whether it succeeded.
 */
export function carryOver(conversion: Conversion, source: string, convert: () => ConvertedHook[]): boolean {
  try {
    conversion.hooks.push(...convert().map((hook) => ({ ...hook, comment: hook.comment ?? `From ${source}.` })));
    return true;
  } catch (error) {
    conversion.leftovers.push({ source, reason: describeReason(error) });
    return false;
  }
}

export function describeReason(error: unknown): string {
  return describeError(error).split('\n')[0] ?? '';
}

/** Puts a hook on a git event. The other tool ran a push's hook in the worktree, and it may count on that. */
export function onEvent(event: string): DraftSettings {
  return { on: [event], inPlace: event === 'pre-push' || undefined };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function toList(value: unknown): string[] {
  return [value ?? []].flat().map(String).filter(Boolean);
}
