import { expect, test } from 'vitest';
import { watchWarmWorker } from '../support/warm.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell } from './support/steps.ts';

test.for(drivers)('$name: the warm worker denies a command, and a cold call still runs a hook', async (driver) => {
  const { sandbox, agent, model, install } = await createAgentSandbox(driver);
  const worker = watchWarmWorker(sandbox);
  sandbox.write('keep/file', '');
  await install({
    guard: { on: 'pre-shell', command: 'rm -r', deny: 'Leave it alone' },
    count: { on: 'pre-shell', command: 'touch', run: 'echo >> count' },
  });
  await agent.run([shell('true')]);
  await worker.ready();
  await agent.run([shell('true'), shell('touch ran'), shell('rm -r keep'), shell('rm -r ./keep')]);
  expect([sandbox.exists('keep/file'), sandbox.exists('ran'), sandbox.read('count')]).toEqual([true, true, '\n']);
  expect(model.count('Leave it alone')).toBe(2);

  // On a busy machine, a call that takes too long goes cold.
  const wasDeniedWarm = () =>
    JSON.stringify(worker.select('SELECT reply FROM warm_replies')).includes('Leave it alone');
  for (let turn = 0; turn < 5 && !wasDeniedWarm(); turn++) await agent.run([shell('rm -r keep')]);
  expect([wasDeniedWarm(), sandbox.exists('keep/file')]).toEqual([true, true]);
});
