import { judgesPushedCommit } from '../../../config/config.ts';
import { keepFilesOnDisk } from '../../../git/changes/changes.ts';
import { parsePushedRefs } from '../../../git/changes/pushed-changes.ts';
import { readHeadCommit } from '../../../git/repository/history.ts';
import { readWorktreeState } from '../../../git/scratch/worktree-state.ts';
import { debug, debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { type Selection, selectFiles } from '../../match/select-hooks.ts';
import type { HookResult, RunContext } from '../context.ts';
import { type RunObserver, runHooks } from '../run-hooks.ts';
import { splitAtLastFixer } from '../schedule/order.ts';
import { createPlaceChooser, type Place } from './choose-places.ts';
import { addPlaceNote, type JudgedPush, listLeftOut } from './describe-place.ts';
import { type PreparedCheckout, prepareScratchCheckout, type ScratchCheckout } from './scratch-checkout.ts';

/** Where each hook that judges files runs. */
interface Arrangement extends JudgedPush {
  places: Map<Selection, Place>;
  prepared?: PreparedCheckout;
  checkout?: ScratchCheckout;
}

/**
 * `runHooks` for a push of the context's commit, or of HEAD. The places are chosen again after the fixers, whose changes
 * are not in the commit, so that the checks do not see those.
 */
export async function runOnPush(
  selections: readonly Selection[],
  context: RunContext,
  observer: RunObserver = {},
): Promise<HookResult[]> {
  const [early, late] = splitAtLastFixer(selections);
  const fixed = await runPlaced(early, context, observer);
  return [
    ...fixed,
    ...(await runPlaced(late, { ...context, earlier: [...(context.earlier ?? []), ...fixed] }, observer)),
  ];
}

async function runPlaced(selections: Selection[], context: RunContext, observer: RunObserver): Promise<HookResult[]> {
  // The first checkout can take a while, and the hooks show as running meanwhile.
  for (const selection of selections.filter(({ hook }) => !hook.fix && !hook.predecessors))
    observer.onStart?.(selection);
  const arrangement = await arrange(selections, context);
  const { places, checkout } = arrangement;
  for (const [{ hook }, { kind }] of places) debug(`hook ${hook.name}: its place is "${kind}"`);
  try {
    const inCheckout = checkout && moveToCheckout(context, checkout, arrangement.commit);
    const contexts = new Map(
      selections.map((selection) =>
        inCheckout && places.get(selection)?.kind === 'scratch'
          ? [selectAgain(selection, inCheckout), inCheckout]
          : [selectInWorktree(selection, context), context],
      ),
    );
    const results = await runHooks([...contexts.keys()], context, observer, (each) => contexts.get(each) ?? context);
    const byHook = new Map(results.map((result) => [result.hook, result]));
    return selections.flatMap((selection) => {
      const [result, place] = [byHook.get(selection.hook), places.get(selection)];
      return result && place && !result.skipped ? addPlaceNote(result, place, arrangement) : (result ?? []);
    });
  } finally {
    checkout?.release();
    await arrangement.prepared?.dropIfUnused();
  }
}

/** Chooses each hook's place, and makes the scratch checkout if one needs it. Failing that, they get the worktree. */
async function arrange(selections: readonly Selection[], context: RunContext): Promise<Arrangement> {
  const { workspace, env, branch, deadline, signal } = context;
  const places = new Map<Selection, Place>();
  for (const selection of selections.filter(({ hook }) => hook.inPlace && (hook.run ?? hook.module))) {
    places.set(selection, { kind: 'worktree', reason: 'the hook has "inPlace: true"' });
  }
  const judges = selections.filter(({ hook }) => judgesPushedCommit(hook));
  const commit = judges.length > 0 ? (context.commit ?? readHeadCommit(workspace.root)) : '';
  if (!commit) return { places, commit, branch, listLeftOut: () => [] };

  const git = { cwd: workspace.root, env };
  const reading = readWorktreeState(git);
  const prepared = prepareScratchCheckout({ source: workspace, commit, branch, env, deadline }, signal);
  const arrangement = { places, commit, branch, prepared, listLeftOut: () => [] };
  try {
    const state = await reading;
    const choosePlace = createPlaceChooser(git, state, commit);
    for (const selection of judges) places.set(selection, choosePlace(selection));
    if (![...places.values()].some(({ kind }) => kind === 'scratch')) return arrangement;

    const checkout = await prepared.open(
      state,
      judges.map(({ hook }) => hook.run ?? ''),
    );
    return { ...arrangement, checkout, listLeftOut: () => listLeftOut(state.ignored, checkout.workspace.root) };
  } catch (error) {
    debugError('making a scratch checkout', error);
    const reason = `no scratch checkout could be made (${describeError(error).split('\n')[0]})`;
    for (const selection of judges) {
      if ((places.get(selection)?.kind ?? 'scratch') === 'scratch') places.set(selection, { kind: 'worktree', reason });
    }
    return arrangement;
  }
}

function selectInWorktree(selection: Selection, context: RunContext): Selection {
  const { workspace, commit, stdin } = context;
  // A file that only another pushed branch has stays in the list. Without it, the hook would pass that file unchecked.
  const pushesOtherCommit = (): boolean =>
    new Set(parsePushedRefs(stdin?.toString() ?? '').map(({ localId }) => localId)).size > 1 ||
    (commit !== undefined && commit !== readHeadCommit(workspace.root));
  return selectAgain(selection, context, pushesOtherCommit);
}

function moveToCheckout(outer: RunContext, { workspace, env }: ScratchCheckout, commit: string): RunContext {
  const { root } = workspace;
  return { ...outer, workspace, env, commit, event: { ...outer.event, root, cwd: root } };
}

/** Selects a hook's files by what is on disk where it runs. One may be a symlink there, or outside a sparse checkout. */
function selectAgain(selection: Selection, { event }: RunContext, keepsMissingFiles = () => false): Selection {
  const { hook, files, deleted, misnamed } = selection;
  if (files.length === 0 || (hook.run ?? hook.module ?? hook.check) === undefined) return selection;
  const onDisk = keepFilesOnDisk(event.root, { files, deleted });
  const changes = onDisk.files.length < files.length && keepsMissingFiles() ? { files, deleted } : onDisk;
  return { ...selection, files: [], targets: [], ...selectFiles(hook, event, () => changes), misnamed };
}
