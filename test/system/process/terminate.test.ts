import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { signalGroup, terminate, terminateGroup } from '../../../src/system/process/terminate.ts';

/** Starts a shell in a group of its own, and waits until it has printed something. */
async function startShell(script: string) {
  const child = spawn('/bin/sh', ['-c', script], { detached: true, env: { PATH: '/usr/bin:/bin' } });
  const pid = child.pid as number;
  onTestFinished(() => void child.kill('SIGKILL'));
  const exit = once(child, 'exit');
  await once(child.stdout, 'data');
  return { child, pid, exit };
}

test('a process that obeys SIGTERM is not kept waiting for the grace period', async () => {
  const { pid, exit } = await startShell('echo ready; exec sleep 600');
  expect(await terminateGroup(pid, 600_000)).toBe(true);
  expect(await exit).toEqual([null, 'SIGTERM']);
  expect(signalGroup(pid, 0)).toBe(false);
});

test('a process that ignores SIGTERM is killed after the grace period', async () => {
  const { child, exit } = await startShell("trap '' TERM; echo ready; exec sleep 600");
  const start = Date.now();
  expect(await terminate((signal) => child.kill(signal), { graceMs: 200, killMs: 60_000 })).toBe(true);
  expect(Date.now() - start).toBeGreaterThanOrEqual(200);
  expect(await exit).toEqual([null, 'SIGKILL']);
});

test.each([
  ['gone already gets one signal', false, ['SIGTERM']],
  ['still there after SIGKILL is reported', true, ['SIGTERM', 'SIGKILL']],
])('what is %s', async (_, isThere, expected) => {
  const sent: unknown[] = [];
  const send = (signal: unknown): boolean => {
    if (signal !== 0) sent.push(signal);
    return isThere;
  };
  expect(await terminate(send, { graceMs: 0 })).toBe(!isThere);
  expect(sent).toEqual(expected);
});
