import { createOptionalStore, type OptionalStore } from '../../store/optional-store.ts';
import { debug, debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { takePendingSignals } from '../../system/process/interruption.ts';
import type { Selection } from '../match/select-hooks.ts';
import { reserveHookPipes } from './actions/hook-process.ts';
import { runBuiltinGuard } from './actions/run-builtin.ts';
import { prepareCommand, runCommand } from './actions/run-command.ts';
import { runModule } from './actions/run-module.ts';
import { runCached } from './cache/run-cached.ts';
import { type ActionResult, type HookResult, interrupted, type RunContext } from './context.ts';
import { watchFixer } from './fixes/watch-fixer.ts';
import { maskResult } from './results/mask-result.ts';
import { failForMisnamed } from './results/misnamed-files.ts';

export interface RunObserver {
  onStart?(selection: Selection): void;
  onFinish?(result: HookResult): void;
  /** Called between the fixers and the checks, if there was a fixer. */
  afterFixers?(results: HookResult[]): void | Promise<void>;
}

/** Fixers one after another, then the rest in parallel. The results are in that order. */
export async function runHooks(
  selections: readonly Selection[],
  context: RunContext,
  observer: RunObserver = {},
): Promise<HookResult[]> {
  reserveHookPipes(selections);
  const store = createOptionalStore();
  const runOne = async (selection: Selection): Promise<HookResult> => {
    observer.onStart?.(selection);
    const startedAt = Date.now();
    const acted = await runHook(selection, context, store).catch((error) => {
      debugError(`hook ${selection.hook.name}`, error);
      return crash(describeError(error));
    });
    const result = {
      ...maskResult(acted, selection, context),
      hook: selection.hook,
      durationMs: Date.now() - startedAt,
    };
    traceResult(result);
    observer.onFinish?.(result);
    return result;
  };
  const fixed: HookResult[] = [];
  for (const selection of selections.filter(({ hook }) => hook.fix)) {
    fixed.push(await runOne(selection));
    if (context.signal) await takePendingSignals();
  }
  if (fixed.length > 0 && observer.afterFixers) {
    await observer.afterFixers(fixed);
    await takePendingSignals();
  }
  return [...fixed, ...(await Promise.all(selections.filter(({ hook }) => !hook.fix).map(runOne)))];
}

async function runHook(selection: Selection, context: RunContext, store: OptionalStore): Promise<ActionResult> {
  if (context.signal?.aborted) return interrupted;
  const act = (): Promise<ActionResult> => runAction(selection, context, store);
  return failForMisnamed(selection, await (selection.hook.fix ? watchFixer(selection, context, act) : act()));
}

async function runAction(selection: Selection, context: RunContext, store: OptionalStore): Promise<ActionResult> {
  const { hook, problem, remark } = selection;
  if (problem) return crash(problem);
  if (hook.run !== undefined && hook.cache) return runCached(hook.run, selection, context, store);
  if (hook.run !== undefined) return runCommand(prepareCommand(hook.run, selection, context), selection, context);
  if (hook.module !== undefined) return runModule(hook.module, selection, context);
  if (hook.guard !== undefined) return runBuiltinGuard(hook.guard, selection, context);
  if (hook.agent !== undefined) return context.awaitDispatch?.(selection, context) ?? crash('it can run only as a job');
  if (hook.context !== undefined) return { status: 'passed', verdict: { context: hook.context }, output: '' };
  const reason = [hook.deny ?? hook.ask, remark].filter(Boolean).join(' ');
  if (hook.deny !== undefined) return { status: 'failed', verdict: { decision: 'deny', reason }, output: '' };
  return { status: 'passed', verdict: { decision: 'ask', reason }, output: '' };
}

function crash(cause: string): ActionResult {
  return { status: 'crashed', verdict: {}, output: '', cause };
}

function traceResult({ hook, status, cached, cause, durationMs }: HookResult): void {
  // What follows a colon may quote the hook's output.
  const detail = cached ? 'cached' : cause?.split(':')[0];
  debug(`hook ${hook.name}: ${status}${detail ? ` (${detail})` : ''} after ${durationMs} ms`);
}
