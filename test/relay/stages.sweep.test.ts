import { expect, test } from 'vitest';
import { sweep } from '../support/sweep.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createFakeCodex } from './support/fake-server.ts';
import { expectOutbox, reachStage } from './support/faults.ts';
import { limits } from './support/relay.ts';

// Each has the request that the server has not answered, the worker's phase, and how a fault there is reported.
const everyStage = [
  ['initialize', 'starting', 'before-start'],
  ['thread/resume', 'resuming', 'before-start'],
  ['turn/start', 'connecting', undefined],
  [undefined, 'started', 'after-start'],
];
const stages = sweep({ whole: everyStage, quick: everyStage.slice(1, 2) });

test.for(stages.filter(([method]) => method))('the server refuses %s', async ([method, phase]) => {
  const relay = await createFakeCodex();
  await (await reachStage(relay, method, phase)).refuse(method, 'is archived');
  expect(await relay.reaches('failed')).toMatchObject({ phase, error: expect.stringContaining('is archived') });
  await expectOutbox(relay, true);
});

for (const [method, phase, when] of stages) {
  test(`the server dies while ${phase}`, async () => {
    const relay = await createFakeCodex();
    (await reachStage(relay, method, phase)).die();
    const ended = await relay.reaches(when ? `closed-${when}` : 'unconfirmed');
    expect(ended).toMatchObject({ phase, delivered: false, accepted: phase === 'started' });
    expect(ended.error).toBe(`${'x'.repeat(5990)}last words`);
    await expectOutbox(relay, when === 'before-start');
  });

  test(`the server stalls while ${phase}`, async () => {
    const relay = await createFakeCodex();
    const options =
      phase === 'started' ? { env: { AGENTHOOKS_RELAY_TIMEOUT_MS: '8000' } } : limits('relayStartMs=8000');
    const codex = await reachStage(relay, method, phase, options);
    await relay.reaches(when ? `timeout-${when}` : 'unconfirmed');
    await expectOutbox(relay, when === 'before-start');
    expect(isRunning((await codex.launch()).pid)).toBe(false);
  });

  test(`the worker is killed while ${phase}`, async () => {
    const relay = await createFakeCodex();
    const codex = await reachStage(relay, method, phase);
    process.kill(relay.workers()[0], 'SIGKILL');
    await waitUntil(codex.isClosed);
    await expectOutbox(relay, when === 'before-start');
    expect(await relay.status()).toMatchObject({ status: when ? `closed-${when}` : 'unconfirmed' });
  });
}
