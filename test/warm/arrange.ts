import { expect } from 'vitest';
import { renderEntryCommand } from '../../src/providers/shared/entry-command.ts';
import { findProvider } from '../../src/providers/table.ts';
import { createCaller, decisionOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';
import { watchWarmWorker } from '../support/warm.ts';

export const guard = { on: 'pre-shell', command: 'git push --force|-f', deny: 'No.' };
/** A hook that runs a command, and so needs a cold call. */
export const record = {
  on: 'pre-shell',
  command: 'record',
  run: 'cat >> ../events; echo "$AGENTHOOKS_WARM_TICKET" >> ../events',
};
export const forbidden = 'git push -f';

/** An installed sandbox, whose calls go through the rendered entry. */
export async function arrange(hooks = { guard }, { provider = 'claude', limits = '', sandbox, program } = {}) {
  sandbox ??= await createSandbox();
  const worker = watchWarmWorker(sandbox, program);
  sandbox.env.AGENTHOOKS_TEST_LIMITS = limits;
  sandbox.write('agenthooks.yaml', JSON.stringify({ providers: [provider], hooks }));
  await sandbox.run(program ?? 'agenthooks', ['install'], { reject: true });
  const { payload } = createCaller(sandbox, provider);
  const entry = (native = 'PreToolUse', scope = 'project') => renderEntryCommand(findProvider(provider), native, scope);
  const shellCall = (command, fields = {}) =>
    payload('PreToolUse', { tool_name: 'Bash', tool_input: { command }, ...fields });
  const fire = (input, { native, scope, shell = '/bin/sh', ...options } = {}) =>
    sandbox.run('/bin/sh', ['-c', `exec ${entry(native, scope).replace('/bin/sh', shell)}`], {
      input,
      stripFinalNewline: false,
      ...options,
    });
  const observe = async (input, options?) => {
    const before = worker.readAnswers();
    const { stdout, stderr, exitCode } = await fire(input, options);
    return { reply: { stdout, stderr, exitCode }, isWarm: worker.readAnswers() !== before };
  };
  /** A worker may need a call to learn a variable, and on a busy machine it lets a slow call go cold. */
  const fireWarm = async (input, options?) =>
    (await waitUntil(() => observe(input, options).then((result) => result.isWarm && result))).reply;
  const fireCold = async (input, options?) => {
    const { reply, isWarm } = await observe(input, options);
    expect(isWarm).toBe(false);
    return reply;
  };
  const warmUp = async () => {
    await fireWarm(shellCall('true'));
    await waitUntil(() => worker.listClaims().length === 0);
    return worker.find();
  };
  const countFirings = () => worker.select('SELECT id FROM firings').length;
  return { sandbox, worker, payload, entry, shellCall, fire, observe, fireWarm, fireCold, warmUp, countFirings };
}

export function decide({ stdout, stderr, exitCode }) {
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  return decisionOf(JSON.parse(stdout));
}
