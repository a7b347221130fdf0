import type { ConfiguredHook } from '../../config/config.ts';
import type { Changes } from '../../git/changes/changes.ts';
import { createHookEnvironment } from '../../git/repository/hook-environment.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { createOptionalStore } from '../../store/optional-store.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { holdBackgroundHooks } from '../background/git-background.ts';
import { pruneIfDue } from '../background/prune.ts';
import { isSubscribed, type Selection, selectHooks } from '../match/select-hooks.ts';
import { dropSwitchedOff } from '../match/switches.ts';
import { logFiring } from '../report/firing-record.ts';
import { hasPassed, reportRun } from '../report/report-run.ts';
import { hasControllingTerminal, type Terminal } from '../report/terminal.ts';
import type { HookResult, RunContext } from '../run/context.ts';
import { runHooks } from '../run/run-hooks.ts';
import { noChanges } from './event-changes.ts';
import { type RunSelected, runOnStaged } from './run-on-staged.ts';

export interface EventRequest
  extends Pick<RunContext, 'workspace' | 'args' | 'stdin' | 'commit' | 'branch' | 'deadline'> {
  provider: 'git' | 'manual';
  name: string;
  hooks: readonly ConfiguredHook[];
  /** With it, `async` hooks become jobs, of which this many run at once. Without it they run like any other. */
  concurrency?: number;
  /** Called only if a hook needs files. Without it, hooks run on the staged content, and fixes are staged. */
  listChanges: (() => Changes | Promise<Changes>) | undefined;
  /** Whether the shim has put what is staged on our stdin. */
  hasLookAhead?: boolean;
  /** Where to report, if anywhere. */
  terminal: Terminal | undefined;
}

/** Selects, runs, reports and logs the hooks of an event that git or a person fired. */
export async function fireEvent(request: EventRequest): Promise<HookResult[]> {
  const startedAt = Date.now();
  const { provider, name, workspace, listChanges, hasLookAhead, args, stdin } = request;
  const { root, gitDirectory } = workspace;
  const raw = { args, stdin: stdin?.toString() };
  const event: HookEvent = {
    provider,
    event: name,
    native: name,
    session: { id: '' },
    cwd: root,
    root,
    files: [],
    raw,
  };
  const hooks = dropSwitchedOff(request.hooks, workspace).filter((hook) => isSubscribed(hook, event));
  if (hooks.length === 0) return [];
  const background = holdBackgroundHooks({ ...request, event }, request.concurrency);
  const select = (changes: Changes): Selection[] => background.hold(selectHooks(hooks, event, () => changes));
  const store = createOptionalStore();

  const results = await whileInterruptible(async (signal) => {
    const runSelected = createRunner(request, event, signal);
    const run: RunSelected = (...given) => {
      const running = runSelected(...given);
      // Opening the store costs nothing while a hook is being waited for.
      store.attempt(pruneIfDue);
      return running;
    };
    if (!listChanges && gitDirectory)
      return runOnStaged({ root, gitDirectory }, { event: name, select, run, signal, hasLookAhead });
    let needsFiles = false;
    const withoutFiles = selectHooks(hooks, event, () => {
      needsFiles = true;
      return noChanges;
    });
    return run(needsFiles && listChanges ? select(await listChanges()) : background.hold(withoutFiles));
  });
  // Only now is unstaged work back in the worktree.
  const logged = [...results, ...background.start()];
  const decision = results.every(hasPassed) ? undefined : 'deny';
  store.attempt((transaction) => logFiring(transaction, { event, startedAt, results: logged, decision }));
  return results;
}

function createRunner(request: EventRequest, event: HookEvent, signal: AbortSignal): RunSelected {
  const { workspace, args, stdin, commit, branch, deadline, terminal } = request;
  const { root, gitDirectory } = workspace;
  return async (selections, afterFixers, runProcess) => {
    if (selections.length === 0) return [];
    const env = gitDirectory ? createHookEnvironment({ root, gitDirectory }) : process.env;
    const sharesTerminal = hasControllingTerminal();
    const context: RunContext = {
      event,
      workspace,
      env,
      args,
      stdin,
      commit,
      branch,
      deadline,
      signal,
      sharesTerminal,
      runProcess,
    };
    if (!terminal) return runHooks(selections, context, { afterFixers });
    return reportRun(terminal, event.event, selections, (observer) =>
      runHooks(selections, context, { ...observer, afterFixers }),
    );
  };
}
