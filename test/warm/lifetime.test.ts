import { copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, executable } from '../support/sandbox.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { arrange, decide, forbidden, guard } from './arrange.ts';

test('it starts with a session, and leaves no file behind when it is idle', async () => {
  const { worker, payload, fire } = await arrange({ guard }, { limits: 'warmIdleMs=2000' });
  await fire(payload('SessionStart', { source: 'startup' }), { native: 'SessionStart' });
  const { pid } = await worker.ready();
  await waitUntil(() => !isRunning(pid));
  expect(existsSync(worker.home)).toBe(false);
});

test('uninstall ends it, even a frozen one', async () => {
  const { sandbox, warmUp } = await arrange();
  const { pid } = await warmUp();
  process.kill(pid, 'SIGSTOP');
  await sandbox.agenthooks(['uninstall'], { reject: true });
  await waitUntil(() => !isRunning(pid));
  expect(sandbox.exists(join(sandbox.state, 'warm'))).toBe(false);
});

test('it leaves when the state is removed, and does not bring it back', async () => {
  const { sandbox, warmUp } = await arrange();
  const { pid } = await warmUp();
  rmSync(sandbox.state, { recursive: true });
  await waitUntil(() => !isRunning(pid));
  expect(sandbox.exists(sandbox.state)).toBe(false);
});

test('an executable that replaces it gets the very next call', async () => {
  const sandbox = await createSandbox();
  const program = join(sandbox.base, 'agenthooks');
  copyFileSync(executable, program);
  const { shellCall, fire, warmUp } = await arrange({ guard }, { sandbox, program });
  const { pid } = await warmUp();
  sandbox.write(`${program}.new`, '#!/bin/sh\necho upgraded', 0o755);
  renameSync(`${program}.new`, program);
  expect((await fire(shellCall(forbidden))).stdout).toBe('upgraded\n');
  await waitUntil(() => !isRunning(pid));
});

test.each([{ AGENTHOOKS_WARM: '0' }, { AGENTHOOKS_DEPTH: '0' }, { AGENTHOOKS_JOB_ID: 'agent-1' }])(
  'none is started with %j',
  async (env) => {
    const { worker, shellCall, fire } = await arrange();
    expect(decide(await fire(shellCall(forbidden), { env }))).toBe('deny');
    expect(existsSync(worker.home)).toBe(false);
  },
);

test('a worker that cannot start is not tried again on every call', async () => {
  const { sandbox, worker, shellCall, fire } = await arrange();
  sandbox.write(join(worker.home, 'address.sh/obstacle'), '');
  expect(decide(await fire(shellCall(forbidden)))).toBe('deny');
  rmSync(join(worker.home, 'address.sh'), { recursive: true });
  // Its handoff is refused, as if it had crashed on the way up.
  const env = { AGENTHOOKS_TEST_LIMITS: 'headerBytes=1' };
  const log = join(sandbox.state, 'logs/async.log');
  await fire(shellCall('true'), { env });
  await waitUntil(() => sandbox.read(log).includes('bad handoff'));
  const readMark = () => statSync(join(worker.home, 'starting')).mtimeMs;
  const markedAt = readMark();
  expect(decide(await fire(shellCall(forbidden)))).toBe('deny');
  expect(readMark()).toBe(markedAt);
  await fire(shellCall('true'), { env: { AGENTHOOKS_TEST_LIMITS: 'warmRetryMs=1' } });
  await worker.ready();
});
