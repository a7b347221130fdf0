// Whether a selected hook gets to run, by its `if` and its `after`.
import { isGuard, type Selection } from '../../match/select-hooks.ts';
import { prepareCommand, runCommand } from '../actions/run-command.ts';
import type { ActionResult, HookResult, RunContext } from '../context.ts';
import { skipAfterFailure } from './order.ts';

/** The result that stands in for a hook's own, if it is not to run. */
export async function findObstacle(
  selection: Selection,
  context: RunContext,
  results: readonly HookResult[],
): Promise<ActionResult | undefined> {
  const { hook } = selection;
  const skipped = skipAfterFailure(hook, [...(context.earlier ?? []), ...results]);
  if (skipped || hook.if === undefined) return skipped;
  const { name, layer, on, env, timeout } = hook;
  const test = {
    hook: { name, layer, on, env, timeout, run: hook.if },
    files: [],
    deleted: [],
    targets: [{ directory: '.', files: [] }],
  };
  const result = await runCommand(prepareCommand(hook.if, selection, context), test, context);
  // `command -v tool` also answers with 127.
  if (result.cause?.startsWith('exit '))
    return {
      status: 'passed',
      verdict: {},
      output: result.output,
      skipped: 'if',
      cause: `skipped, since "if" ended with ${result.cause}`,
    };
  // In doubt, a guard fires.
  if (result.status === 'passed' || (result.status === 'crashed' && isGuard(hook))) return undefined;
  return { ...result, cause: `its "if": ${result.cause}` };
}

/** Sorts background hooks by whether they start, once the other hooks have ended. An admitted hook loses its `if`, which has passed. */
export async function admitToBackground(
  selections: readonly Selection[],
  context: RunContext,
  results: readonly HookResult[],
): Promise<{ admitted: Selection[]; refused: HookResult[] }> {
  const obstacles = await Promise.all(selections.map((selection) => findObstacle(selection, context, results)));
  return {
    admitted: selections.flatMap((selection, index) =>
      obstacles[index] ? [] : { ...selection, hook: { ...selection.hook, if: undefined } },
    ),
    refused: selections.flatMap(({ hook }, index) =>
      obstacles[index] ? { ...obstacles[index], hook, durationMs: 0 } : [],
    ),
  };
}
