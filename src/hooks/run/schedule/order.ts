// Which hook starts when.
import { type ConfiguredHook, hookKey } from '../../../config/config.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult, HookResult } from '../context.ts';

export function comesAfter({ predecessors }: ConfiguredHook, other: ConfiguredHook): boolean {
  return predecessors?.[hookKey(other)] !== undefined;
}

/** Splits hooks in two: the fixers with all that must come before one, and the rest. */
export function splitAtLastFixer(selections: readonly Selection[]): [Selection[], Selection[]] {
  const fixers = selections.filter(({ hook }) => hook.fix);
  const { early = [], late = [] } = Object.groupBy(selections, ({ hook }) =>
    hook.fix || fixers.some((fixer) => comesAfter(fixer.hook, hook)) ? 'early' : 'late',
  );
  return [early, late];
}

/** Starts each hook once its predecessors have ended. Fixers and interactive hooks go first, and run alone. */
export async function runInOrder(
  selections: readonly Selection[],
  run: (selection: Selection) => Promise<void>,
): Promise<void> {
  const waiting = new Set(selections);
  const running = new Map<Selection, Promise<unknown>>();
  while (waiting.size + running.size > 0) {
    const unfinished = [...waiting, ...running.keys()];
    const ready = [...waiting].filter(({ hook }) => !unfinished.some((other) => comesAfter(hook, other.hook)));
    // Files that were approved at different times can form a cycle together. File order breaks it.
    const alone = ready.find(runsAlone) ?? (ready.length + running.size === 0 ? unfinished[0] : undefined);
    const starting = alone ? (running.size === 0 ? [alone] : []) : ready;
    for (const selection of starting) {
      waiting.delete(selection);
      running.set(
        selection,
        run(selection).then(() => running.delete(selection)),
      );
    }
    await Promise.race(running.values());
  }
}

function runsAlone({ hook }: Selection): boolean {
  return hook.fix === true || hook.interactive === true;
}

/** The result of a hook that must not run, because one that it needs has not passed. */
export function skipAfterFailure(
  { predecessors }: ConfiguredHook,
  results: readonly HookResult[],
): ActionResult | undefined {
  const failed = results.find(
    ({ hook, status, verdict }) =>
      predecessors?.[hookKey(hook)] === 'must-pass' && (status !== 'passed' || verdict.decision === 'ask'),
  );
  const cause = failed && `skipped, since ${failed.hook.name} did not pass`;
  return cause ? { status: 'passed', verdict: {}, output: '', skipped: 'after', cause } : undefined;
}
