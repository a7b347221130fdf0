// A linter on Node spends much of its time loading its own code. It can do that while the formatters run, if the tracer
// then holds it before its first look at the project.
import type { ConfiguredHook } from '../../../../../config/config.ts';
import type { Selection } from '../../../../match/select-hooks.ts';
import { createCommandRunner, prepareCommand } from '../../../actions/run-command.ts';
import type { ActionResult, RunContext } from '../../../context.ts';
import { createDiskView } from '../disk-view.ts';
import { findDependencies } from '../keys/name-passes.ts';
import { explainDoubt, lookUp } from '../look-up.ts';
import { startTracing, type Tracing } from './trace.ts';

interface Launch {
  tracing: Tracing;
  launchedAt: number;
  running: Promise<ActionResult>;
}

const launches = new WeakMap<ConfiguredHook, Promise<Launch | undefined>>();

/** Starts those of these hooks that can be held. Gives the function that ends any that is still waiting. */
export function startAhead(selections: readonly Selection[], context: RunContext): () => Promise<void> {
  for (const selection of selections) {
    const { hook } = selection;
    launches.set(
      hook,
      launch(selection, context).catch((error) => explainDoubt(hook, error)),
    );
  }
  return async () => {
    for (const { hook } of selections) {
      const launched = await launches.get(hook);
      launches.delete(hook);
      launched?.tracing.discard();
      await launched?.running;
    }
  };
}

/** Lets a hook go on with all its files. Undefined if it never started, or did not wait and so may have seen old ones. */
export async function finishHeadStart(hook: ConfiguredHook): Promise<(Launch & { result: ActionResult }) | undefined> {
  const launched = await launches.get(hook);
  launched?.tracing.release();
  const result = await launched?.running;
  return launched && result && launched.tracing.wasHeld() ? { ...launched, result } : undefined;
}

async function launch(selection: Selection, context: RunContext): Promise<Launch | undefined> {
  const { hook, targets, problem } = selection;
  const [target, second] = targets;
  const dependencies = findDependencies(hook);
  // Its time would run out while it waits.
  const isTimed = hook.timeout ?? context.defaultTimeoutMs ?? context.deadline;
  if (!target || second || problem || isTimed || hook.if || hook.predecessors) return undefined;
  if (dependencies?.runtime !== 'node' || dependencies.isLauncher) return undefined;
  const view = createDiskView({ root: context.workspace.root, env: context.env });
  const lookup = await lookUp(hook, dependencies, target, context, view);
  if (!lookup?.pending.length) return undefined;
  const tracing = startTracing(lookup.site.env, { holds: true });
  const command = { ...prepareCommand(hook.run ?? '', selection, context), input: '', args: [], env: tracing.env };
  return { tracing, launchedAt: Date.now(), running: createCommandRunner(hook, context)(command, target) };
}
