// The variables that turn hooks off: by the person's choice, or because the hook is already running above us.
import { type ConfiguredHook, hookKey } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import { hashedName } from '../../system/hash.ts';

export function areHooksOff(): boolean {
  return process.env.AGENTHOOKS === '0';
}

export function dropSwitchedOff(hooks: readonly ConfiguredHook[], workspace: Workspace): ConfiguredHook[] {
  if (areHooksOff()) return [];
  const skipped = splitList(process.env.AGENTHOOKS_SKIP);
  const running = splitList(process.env.AGENTHOOKS_RUNNING);
  return hooks
    .filter(suitsDispatch)
    .filter(
      (hook) => !skipped.includes(hook.name) && !(running.length > 0 && running.includes(runningMark(hook, workspace))),
    );
}

/** For a hook's own processes: an agent or a commit that it starts does not fire it again. */
export function markRunning(hook: ConfiguredHook, workspace: Workspace): NodeJS.ProcessEnv {
  return { AGENTHOOKS_RUNNING: [...splitList(process.env.AGENTHOOKS_RUNNING), runningMark(hook, workspace)].join(',') };
}

/** A job that the agent starts has an id of its own, and still inherits the second variable. */
export function isInsideDispatch(): boolean {
  return Boolean(process.env.AGENTHOOKS_JOB_ID?.startsWith('agent-') || process.env.AGENTHOOKS_DISPATCH);
}

/** A read-only agent can act on no fixer or gate, so only guards apply to it. */
function suitsDispatch({ deny, ask }: ConfiguredHook): boolean {
  return process.env.AGENTHOOKS_DISPATCH !== 'read-only' || (deny ?? ask) !== undefined;
}

function runningMark(hook: ConfiguredHook, workspace: Workspace): string {
  return hashedName(`${hook.layer === 'user' ? '' : workspace.commonDirectory}\0${hookKey(hook)}`).slice(0, 12);
}

function splitList(value = ''): string[] {
  return value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
