import { findingsGate } from '../../config/reviews.ts';
import { createOptionalStore, type OptionalStore } from '../../store/optional-store.ts';
import { debug, debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { takePendingSignals } from '../../system/process/interruption.ts';
import type { Selection } from '../match/select-hooks.ts';
import { reserveHookPipes } from './actions/hook-process.ts';
import { runBuiltinGuard } from './actions/run-builtin.ts';
import { prepareCommand, runCommand } from './actions/run-command.ts';
import { runModule } from './actions/run-module.ts';
import type { RunCheck } from './checks/run-check.ts';
import { type ActionResult, answerFromCache, type HookResult, interrupted, type RunContext } from './context.ts';
import { watchFixer } from './fixes/watch-fixer.ts';
import { maskResult } from './results/mask-result.ts';
import { failForMisnamed } from './results/misnamed-files.ts';
import { findObstacle } from './schedule/admit.ts';
import { runInOrder, splitAtLastFixer } from './schedule/order.ts';

export interface RunObserver {
  onStart?(selection: Selection): void;
  onFinish?(result: HookResult): void;
  /** Called between the fixers and the checks, if there was a fixer. */
  afterFixers?(results: HookResult[]): void | Promise<void>;
}

/**
 * Fixers one after another, then the rest in parallel, as far as `after` and `waitFor` allow. The fixers' results come
 * first. `contextOf` is for hooks that do not all run in one place.
 */
export async function runHooks(
  selections: readonly Selection[],
  context: RunContext,
  observer: RunObserver = {},
  contextOf: (selection: Selection) => RunContext = () => context,
): Promise<HookResult[]> {
  reserveHookPipes(selections);
  const store = createOptionalStore();
  const results = new Map<Selection, HookResult>();
  const [early, late] = splitAtLastFixer(selections);
  const endHeadStarts = await startToolsAhead(early, late, context);
  let checkRunner: Promise<RunCheck> | undefined;
  const runCheck: RunCheck = async (...given) => {
    checkRunner ??= import('./checks/run-check.ts').then(({ createCheckRunner }) => createCheckRunner(selections));
    return (await checkRunner)(...given);
  };
  const runOne = async (selection: Selection): Promise<void> => {
    observer.onStart?.(selection);
    const startedAt = Date.now();
    const own = contextOf(selection);
    const acted = await runHook(selection, own, store, [...results.values()], runCheck).catch((error) => {
      debugError(`hook ${selection.hook.name}`, error);
      return crash(describeError(error));
    });
    const result = {
      ...maskResult(acted, selection, own),
      hook: selection.hook,
      durationMs: Date.now() - startedAt,
    };
    traceResult(result);
    results.set(selection, result);
    observer.onFinish?.(result);
    if (context.signal && (selection.hook.fix || selection.hook.interactive)) await takePendingSignals();
  };
  const listResults = (some: readonly Selection[]): HookResult[] => some.flatMap((each) => results.get(each) ?? []);
  try {
    await runInOrder(early, runOne);
    if (early.length > 0 && observer.afterFixers) {
      await observer.afterFixers(listResults(early).filter(({ hook }) => hook.fix));
      await takePendingSignals();
    }
    await runInOrder(late, runOne);
    return listResults([...early, ...late]);
  } finally {
    await endHeadStarts?.();
  }
}

/** Lets a commit's linters load while its formatters run. A fixer that is not built in might change what they load. */
async function startToolsAhead(
  early: Selection[],
  late: Selection[],
  context: RunContext,
): Promise<(() => Promise<void>) | undefined> {
  const willStart = ({ hook, savedMs }: Selection): boolean => hook.builtinTool !== undefined && savedMs === undefined;
  const isWorthwhile = context.event.event === 'pre-commit' && early.some(willStart) && late.some(willStart);
  if (!isWorthwhile || !early.every(({ hook }) => hook.builtinTool ?? hook.check)) return undefined;
  return (await import('./cache/tools/reads/head-start.ts')).startAhead(late, context);
}

async function runHook(
  selection: Selection,
  context: RunContext,
  store: OptionalStore,
  before: HookResult[],
  runCheck: RunCheck,
): Promise<ActionResult> {
  if (context.signal?.aborted) return interrupted;
  const { hook } = selection;
  const obstacle = (hook.if ?? hook.predecessors) && (await findObstacle(selection, context, before));
  if (obstacle) return obstacle;
  if (selection.savedMs !== undefined) return answerFromCache(selection.savedMs);
  if (hook.check !== undefined && !selection.problem) return runCheck(selection, context, before);
  const act = (): Promise<ActionResult> => runAction(selection, context, store);
  return failForMisnamed(selection, await (selection.hook.fix ? watchFixer(selection, context, act) : act()));
}

async function runAction(selection: Selection, context: RunContext, store: OptionalStore): Promise<ActionResult> {
  const { hook, problem, remark } = selection;
  if (problem) return crash(problem);
  if (hook.builtinTool) return (await import('./cache/tools/run-tool.ts')).runTool(selection, context, store);
  if (hook.run !== undefined && hook.cache)
    return (await import('./cache/run-cached.ts')).runCached(hook.run, selection, context, store);
  if (hook.run !== undefined) return runCommand(prepareCommand(hook.run, selection, context), selection, context);
  if (hook.module !== undefined) return runModule(hook.module, selection, context);
  if (hook.guard === findingsGate)
    return context.checkFindings?.(hook, context) ?? crash("it runs on git's events only");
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
