// The variables that turn hooks off: by the person's choice, or because the hook is already running above us.

import { type ConfiguredHook, hookKey } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import { hashedName } from '../../system/hash.ts';
import { isGuard } from './select-hooks.ts';

export function areHooksOff(): boolean {
  return process.env.AGENTHOOKS === '0';
}

export function dropSwitchedOff(hooks: readonly ConfiguredHook[], workspace: Workspace): ConfiguredHook[] {
  const findSwitch = readSwitches(workspace);
  return hooks.filter((hook) => findSwitch(hook) === undefined);
}

/** Gives a function that says why a hook is off, if it is. */
export function readSwitches(workspace: Workspace): (hook: ConfiguredHook) => string | undefined {
  const areAllOff = areHooksOff();
  const skipped = splitList(process.env.AGENTHOOKS_SKIP);
  const running = splitList(process.env.AGENTHOOKS_RUNNING);
  const isReadOnly = process.env.AGENTHOOKS_DISPATCH === 'read-only';
  return (hook) => {
    if (areAllOff || skipped.includes(hook.name)) return 'it is switched off by AGENTHOOKS or AGENTHOOKS_SKIP';
    // A read-only agent cannot fix what a check reports, and no fixer should write for it.
    if (isReadOnly && !isGuard(hook)) return 'only guards apply to a read-only agent';
    if (running.length > 0 && running.includes(runningMark(hook, workspace))) return 'it is already running above us';
    return undefined;
  };
}

/** Marks a hook's own processes, so that an agent or a commit that it starts does not fire it again. */
export function markRunning(hook: ConfiguredHook, workspace: Workspace): NodeJS.ProcessEnv {
  return { AGENTHOOKS_RUNNING: [...splitList(process.env.AGENTHOOKS_RUNNING), runningMark(hook, workspace)].join(',') };
}

/** True under a dispatched agent. A job that such an agent starts has an id of its own, hence the second variable. */
export function isInsideDispatch(): boolean {
  return Boolean(process.env.AGENTHOOKS_JOB_ID?.startsWith('agent-') || process.env.AGENTHOOKS_DISPATCH);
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
