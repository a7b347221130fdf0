import { expect } from 'vitest';
import { renderEntryCommand } from '../../src/providers/shared/entry-command.ts';
import { findProvider } from '../../src/providers/table.ts';
import { quoteForShell } from '../../src/system/text.ts';
import { executable } from './sandbox.ts';
import { stateOf, waitForStartingWorkers } from './worker-homes.ts';

/**
 * One hook call, through the real entry and launcher, and so through the warm worker once an earlier call has started
 * it. Where nothing is installed, it goes straight to the executable. It is synchronous unless `args` has `--async`.
 */
export async function callHook(sandbox, provider, native, { args = [], ...options } = {}) {
  const state = stateOf({ ...sandbox.env, ...options.env });
  await waitForStartingWorkers(state);
  const entry = renderEntryCommand(findProvider(provider), native, 'project').replace(/ --async$/, '');
  const direct = `${quoteForShell(executable)} run --provider ${provider} --event ${native}`;
  // The shell looks for the launcher, since a sandbox may run it with mounts of its own.
  const script = `[ -r "$0/launcher" ] && exec ${entry} "$@"; exec ${direct} "$@"`;
  return sandbox.run('/bin/sh', ['-c', script, state, ...args], options);
}

/** Sends hand-made hook payloads as a provider would. Each call returns the parsed reply. */
export function createCaller(sandbox, provider = 'claude', session = 'session-1') {
  const payload = (native, fields = {}) =>
    JSON.stringify({ session_id: session, cwd: sandbox.root, hook_event_name: native, ...fields });
  const send = async (native, fields = {}, options = {}) => {
    const result = await callHook(sandbox, provider, native, { input: payload(native, fields), ...options });
    expect(result.exitCode, result.stderr).toBe(0);
    return JSON.parse(result.stdout);
  };
  const editInput = (path) =>
    provider === 'codex'
      ? {
          tool_name: 'apply_patch',
          tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n` },
        }
      : { tool_name: 'Write', tool_input: { file_path: sandbox.path(path), content: 'x' } };
  return {
    payload,
    send,
    start: (options?) => send('SessionStart', { source: 'startup' }, options),
    prompt: (prompt = 'go', options?) => send('UserPromptSubmit', { prompt }, options),
    shell: (command, fields = {}, options?) =>
      send('PreToolUse', { tool_name: 'Bash', tool_input: { command }, ...fields }, options),
    preEdit: (path, fields = {}) => send('PreToolUse', { ...editInput(path), ...fields }),
    postEdit: (path, fields = {}) => send('PostToolUse', { ...editInput(path), tool_response: 'ok', ...fields }),
    stop: (fields = {}, options?) => send('Stop', { stop_hook_active: false, ...fields }, options),
  };
}

export const decisionOf = (reply) => reply.hookSpecificOutput?.permissionDecision ?? reply.decision;
export const reasonOf = (reply) => reply.hookSpecificOutput?.permissionDecisionReason ?? reply.reason;
export const contextOf = (reply) => reply.hookSpecificOutput?.additionalContext;

/** A caller whose tool calls have a start and an end, and do something in between. */
export function createWorker(sandbox, provider = 'claude', session = 'session-1') {
  const caller = createCaller(sandbox, provider, session);
  let calls = 0;
  const begin = async (command, fields = {}, input = {}) => {
    const call = { tool_name: 'Bash', tool_input: { command, ...input }, tool_use_id: `call-${++calls}`, ...fields };
    const reply = await caller.send('PreToolUse', call);
    return { reply, end: (native = 'PostToolUse') => caller.send(native, { ...call, tool_response: '' }) };
  };
  return {
    ...caller,
    /** Starts a shell call, and runs nothing. */
    begin,
    /** Really runs the command, so it must stay inside the sandbox. */
    async run(command, fields?) {
      const { end } = await begin(command, fields);
      await sandbox.run('sh', ['-c', command]);
      return end();
    },
    async write(path, content, fields = {}) {
      const call = { tool_use_id: `call-${++calls}`, ...fields };
      await caller.preEdit(path, call);
      sandbox.write(path, content);
      return caller.postEdit(path, call);
    },
  };
}
