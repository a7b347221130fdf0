// Runs a built-in tool on what it has not passed yet, and remembers what it passes.
import { resolve } from 'node:path';
import { dropExcluded } from '../../../../builtins/tools/own-excludes.ts';
import { tools } from '../../../../builtins/tools/table.ts';
import type { Dependencies } from '../../../../builtins/tools/tool.ts';
import type { ConfiguredHook } from '../../../../config/config.ts';
import type { OptionalStore } from '../../../../store/optional-store.ts';
import type { Selection, Target } from '../../../match/select-hooks.ts';
import { type Command, createCommandRunner, prepareCommand } from '../../actions/run-command.ts';
import { type ActionResult, answerFromCache, type RunContext } from '../../context.ts';
import { isPlainPass, runInTargets } from '../../results/combine-results.ts';
import { cachePass, cacheReads, forgetPass } from '../cached-passes.ts';
import { createDiskView, type DiskView, hashBytes } from './disk-view.ts';
import { findDependencies, namePasses, type Unit } from './keys/name-passes.ts';
import { explainDoubt, type Lookup, lookUp } from './look-up.ts';
import { finishHeadStart } from './reads/head-start.ts';
import { recordReads } from './reads/reads.ts';
import { parseTrace, startTracing } from './reads/trace.ts';

/** A tool in one of its directories. */
interface ToolRun {
  hook: ConfiguredHook;
  dependencies: Dependencies;
  target: Target;
  context: RunContext;
  store: OptionalStore;
  start(target: Target, changes?: Partial<Command>): Promise<ActionResult>;
}

export async function runTool(selection: Selection, context: RunContext, store: OptionalStore): Promise<ActionResult> {
  const { hook, targets } = selection;
  // One answer stands for every event, so the tool is told nothing of the event.
  const command = { ...prepareCommand(hook.run ?? '', selection, context), input: '', args: [] };
  const runner = createCommandRunner(hook, context);
  const start: ToolRun['start'] = ({ directory, files }, changes) => {
    const wanted = dropExcluded(tools[hook.builtinTool ?? ''], resolve(context.workspace.root, directory), files);
    return runner({ ...command, ...changes }, { directory, files: wanted });
  };
  const dependencies = findDependencies(hook);
  if (!dependencies) return runInTargets(selection, context, start);

  const view = viewDisk(context);
  const found = await Promise.all(targets.map((target) => lookUp(hook, dependencies, target, context, view)));
  if (found.every((lookup) => lookup?.pending.length === 0))
    return answerFromCache(Math.max(0, ...found.map((lookup) => lookup?.savedMs ?? 0)));
  const unfinished = targets.filter((_, index) => found[index]?.pending.length !== 0);
  return runInTargets({ ...selection, targets: unfinished }, context, async (target) => {
    const lookup = found[targets.indexOf(target)];
    if (!lookup) return start(target);
    const run = { hook, dependencies, target, context, store, start };
    const { result, rewritten } = await runPending(run, lookup);
    // A change may be a save and not the formatter's, so only a second run can vouch for it. That spares the commit one.
    const needsProof = rewritten && dependencies.runtime !== 'node' && context.agent;
    const again = needsProof && (await lookUp(hook, dependencies, target, context, viewDisk(context)));
    return again && again.pending.length > 0 ? (await runPending(run, again)).result : result;
  });
}

/** `rewritten` says that it passed, and that its files are not as they were. */
async function runPending(run: ToolRun, lookup: Lookup): Promise<{ result: ActionResult; rewritten?: boolean }> {
  const { hook, dependencies, context, store } = run;
  const { site, units } = lookup;
  const startedAt = Date.now();
  const early = await finishHeadStart(hook);
  const pending = early ? units : lookup.pending;
  const target = { ...run.target, files: pending.flatMap(({ file }) => file ?? []) };
  const { listing } = dependencies;
  let tracing = early?.tracing;
  try {
    if (dependencies.runtime === 'node') tracing ??= startTracing(site.env);
  } catch (error) {
    explainDoubt(hook, error);
    return { result: await run.start(target) };
  }
  const ran =
    early?.result ?? (await run.start(target, { env: tracing?.env ?? {}, ...(listing && { script: listing.run }) }));
  const durationMs = Date.now() - startedAt;
  const { result, listed } = listing ? takeListing(ran, listing.lines) : { result: ran, listed: [] };
  try {
    if (process.env.AGENTHOOKS_CACHE === '0')
      store.attempt((rows) => {
        for (const { key } of pending) forgetPass(rows, key);
      });
    if (!isPlainPass(result)) return { result };
    if (listing && (listed.length === 0 || result.output !== '')) throw new Error('it did not list its files');
    const after = await namePasses(hook, dependencies, target, context, viewDisk(context));
    const trace = tracing?.read() ?? parseTrace('');
    const given = target.files.map((file) => resolve(site.cwd, file));
    const written = new Set(trace.written);
    const proven = after.units.filter((unit, index) =>
      isProven(pending[index], unit, written.has(unit.content + given[index])),
    );
    const finished = { trace, listed, given, startedAt, launchedAt: early?.launchedAt ?? startedAt };
    const hasReads = proven.length > 0 && (tracing ?? listing);
    const reads = hasReads ? await recordReads(finished, dependencies, after.site) : undefined;
    store.attempt((rows) => {
      const id = reads && hashBytes(reads);
      if (reads && id) cacheReads(rows, id, reads);
      for (const { key } of proven) cachePass(rows, key, { durationMs, reads: id });
    });
    return { result, rewritten: hook.fix && proven.length < pending.length };
  } catch (error) {
    explainDoubt(hook, error);
    return { result };
  } finally {
    tracing?.discard();
  }
}

/** Whether the tool saw a unit as it is now, or wrote it so. */
function isProven(before: Unit | undefined, now: Unit, wroteIt: boolean): boolean {
  if (before?.circumstances !== now.circumstances || before.history.settings !== now.history.settings) return false;
  return wroteIt || (before.key === now.key && before.history.own === now.history.own);
}

/** Takes the paths that a tool was asked to print out of its output. */
function takeListing(result: ActionResult, lines: RegExp): { result: ActionResult; listed: string[] } {
  const listed = [...result.output.matchAll(lines)].flatMap(([, path]) => path ?? []);
  return { result: { ...result, output: result.output.replace(lines, '') }, listed };
}

function viewDisk({ workspace: { root }, env }: RunContext): DiskView {
  return createDiskView({ root, env });
}
