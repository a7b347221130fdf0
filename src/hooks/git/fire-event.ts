import type { ConfiguredHook } from '../../config/config.ts';
import type { Changes } from '../../git/changes/changes.ts';
import { createHookEnvironment } from '../../git/repository/hook-environment.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { createOptionalStore } from '../../store/optional-store.ts';
import { debug } from '../../system/debug.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { holdBackgroundHooks } from '../background/git-background.ts';
import { pruneIfDue } from '../background/prune.ts';
import { findActor, findUnmetCondition, type Occasion } from '../match/conditions.ts';
import { explainMiss, traceMisses } from '../match/explain-hooks.ts';
import { type FileSet, isSubscribed, type Selection, selectHooks } from '../match/select-hooks.ts';
import { dropSwitchedOff } from '../match/switches.ts';
import { logFiring } from '../report/log-firing.ts';
import { hasPassed, reportRun } from '../report/report-run.ts';
import { hasControllingTerminal, type Terminal } from '../report/terminal.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import { runHooks } from '../run/run-hooks.ts';
import { noChanges } from './event-changes.ts';
import type { RunSelected } from './run-fixers.ts';
import { runOnStaged } from './run-on-staged.ts';

/** What the hooks of an event look at. */
export type EventContent =
  /** What is staged: other work is hidden meanwhile, and fixes are staged. The shim may have listed it on our stdin. */
  | { mode: 'staged'; hasLookAhead?: boolean }
  /** The worktree as it stands. The changes are listed only if a hook needs files. */
  | { mode: 'worktree'; listChanges: () => Changes | Promise<Changes> }
  /** The request's `commit`, which is being pushed. A hook gets a scratch checkout of it where the worktree differs. */
  | { mode: 'pushed'; listChanges: () => Changes };

/** What becomes of `async` and `agent` hooks: jobs, of which so many run at once, or hooks like any other. */
type BackgroundMode = { mode: 'detach'; concurrency: number } | { mode: 'await' };

export interface EventRequest
  extends Pick<
      RunContext,
      'workspace' | 'args' | 'stdin' | 'commit' | 'branch' | 'deadline' | 'failsOnFix' | 'earlier'
    >,
    Pick<Occasion, 'by'> {
  provider: 'git' | 'manual';
  name: string;
  hooks: readonly ConfiguredHook[];
  content: EventContent;
  /** An agent's call that a person has typed. It stands in for the plain event and its files. */
  call?: { event: HookEvent; listFiles: (hook: ConfiguredHook) => FileSet };
  background: BackgroundMode;
  /** Where to report, if anywhere. */
  terminal: Terminal | undefined;
  /** Hears of each hook on this event that does not fire. */
  onMiss?: (hook: ConfiguredHook, why: string) => void;
}

/** Selects, runs, reports and logs the hooks of an event that git or a person fired. */
export async function fireEvent(request: EventRequest): Promise<HookResult[]> {
  const startedAt = Date.now();
  const { provider, name, workspace, content, args, stdin } = request;
  const { root, gitDirectory } = workspace;
  const raw = { args, stdin: stdin?.toString() };
  const event: HookEvent = request.call?.event ?? {
    provider,
    event: name,
    native: name,
    session: { id: '' },
    cwd: root,
    root,
    files: [],
    raw,
  };
  debug(`event ${provider}:${name}, in ${root}`);
  const occasion: Occasion = { event, workspace, stdin, by: request.by };
  const hooks = dropSwitchedOff(request.hooks, workspace).filter(
    (hook) => isSubscribed(hook, event) && !findUnmetCondition(hook, occasion),
  );
  const held =
    request.background.mode === 'detach'
      ? holdBackgroundHooks({ ...request, event }, request.background.concurrency)
      : undefined;
  const select = (changes: Changes): Selection[] => {
    const listFiles = request.call?.listFiles ?? ((): Changes => changes);
    const selections = selectHooks(hooks, event, listFiles);
    traceMisses(request.hooks, selections, { ...occasion, listFiles });
    for (const hook of request.onMiss ? request.hooks : []) {
      if (isSubscribed(hook, event) && !selections.some((selection) => selection.hook === hook))
        request.onMiss?.(hook, explainMiss(hook, occasion, listFiles));
    }
    return held?.hold(selections) ?? selections;
  };
  if (hooks.length === 0) {
    select(noChanges);
    return [];
  }
  const store = createOptionalStore();

  let interruption: AbortSignal | undefined;
  const results = await whileInterruptible(async (signal) => {
    interruption = signal;
    const runSelected = createRunner(request, occasion, signal);
    const run: RunSelected = (...given) => {
      const running = runSelected(...given);
      // Open the store now, while the hooks run, so that the wait for them hides its cost.
      store.attempt(pruneIfDue);
      return running;
    };
    if (content.mode !== 'staged')
      return run(select(needsChanges(hooks, event) ? await content.listChanges() : noChanges));
    if (!gitDirectory) throw new Error(`nothing is staged in ${root}, which is not a git repository.`);
    return runOnStaged(
      { root, gitDirectory },
      {
        event: name,
        hooks,
        select,
        run,
        signal,
        hasLookAhead: content.hasLookAhead,
        createContext: () => createContext(request, event),
      },
    );
  });
  // Only now is unstaged work back in the worktree.
  const started = held && !interruption?.aborted ? await held.start(() => createContext(request, event), results) : [];
  const logged = [...results, ...started];
  const decision = results.every(hasPassed) ? undefined : 'deny';
  const call = request.call && { paths: event.files };
  logFiring(store, { event, workspace, call, startedAt, results: logged, verdict: { decision } });
  return results;
}

/** Whether the selection of these hooks asks for the event's files, which take a call of git to list. */
function needsChanges(hooks: readonly ConfiguredHook[], event: HookEvent): boolean {
  let hasAsked = false;
  selectHooks(hooks, event, () => {
    hasAsked = true;
    return noChanges;
  });
  return hasAsked;
}

function createContext(request: EventRequest, event: HookEvent): RunContext {
  const { workspace, args, stdin, commit, branch, deadline, failsOnFix, earlier } = request;
  const { root, gitDirectory } = workspace;
  return {
    ...{ event, workspace, args, stdin, commit, branch, deadline, failsOnFix, earlier },
    env: gitDirectory ? createHookEnvironment({ root, gitDirectory }) : process.env,
    sharesTerminal: hasControllingTerminal(),
    showsColor: request.terminal?.hasColor,
    awaitDispatch: async (...given) =>
      (await import('../background/await-dispatch-hook.ts')).awaitDispatchHook(...given),
    checkFindings: async (...given) =>
      (await import('../background/review/open-findings.ts')).checkOpenFindings(...given),
  };
}

function createRunner(request: EventRequest, occasion: Occasion, signal: AbortSignal): RunSelected {
  const { terminal } = request;
  const { event } = occasion;
  return async (selections, { afterFixers, runProcess, isQuiet } = {}) => {
    if (selections.length === 0) return [];
    const context: RunContext = { ...createContext(request, event), signal, runProcess };
    // An agent's terminal shows its own interface, where nobody would see a question.
    context.isAttended =
      context.sharesTerminal && selections.some(({ hook }) => hook.interactive) && findActor(occasion) === 'person';
    const run = request.content.mode === 'pushed' ? (await import('../run/push/run-on-push.ts')).runOnPush : runHooks;
    if (!terminal || isQuiet) return run(selections, context, { afterFixers });
    return reportRun(terminal, event.event, selections, (observer) =>
      run(selections, context, { ...observer, afterFixers }),
    );
  };
}
