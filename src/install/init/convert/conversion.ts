import { describeError } from '../../../system/errors.ts';
import type { DraftHook } from '../draft/draft.ts';

/** Something that was not carried over. It stays where it is, and runs as it did. */
export interface Leftover {
  source: string;
  reason: string;
}

export interface Conversion {
  /** The other tool, which is also the name of its npm package. */
  tool: string;
  hooks: DraftHook[];
  leftovers: Leftover[];
}

/**
 * Adds the hooks that `convert` returns, or a leftover with the reason that it throws. Returns whether it succeeded.
 */
export function carryOver(conversion: Conversion, source: string, convert: () => DraftHook[]): boolean {
  try {
    const hooks = convert().map(keepInPlace);
    conversion.hooks.push(...hooks.map((hook) => ({ ...hook, comment: hook.comment ?? `From ${source}.` })));
    return true;
  } catch (error) {
    conversion.leftovers.push({ source, reason: describeError(error).split('\n')[0] ?? '' });
    return false;
  }
}

/** Sets `inPlace` on a push's hook. The other tool ran it in the worktree, and it may count on that. */
function keepInPlace(hook: DraftHook): DraftHook {
  if (!hook.on?.includes('pre-push')) return hook;
  return { ...hook, inPlace: true, ...(hook.isLocalOnly && { local: { ...hook.local, inPlace: true } }) };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
