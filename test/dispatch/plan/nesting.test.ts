import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

const recursing = (prefix) => ({
  command: 'sh',
  fixedArgs: ['-c', `echo "$AGENTHOOKS_DEPTH $AGENTHOOKS_GROUP"; ${prefix} agenthooks dispatch again x`],
});

test.each([
  ['as it is', ''],
  ['with the depth variable unset', 'env -u AGENTHOOKS_DEPTH'],
])('an agent that dispatches itself %s stops at depth 2, all in one group', async (_, prefix) => {
  const sandbox = await createDispatchSandbox({ again: recursing(prefix) });
  const { stdout } = await sandbox.dispatch(['again', 'x']);
  expect(stdout).toMatch(/^0 agent-1\n1 agent-1\n2 agent-1\n.*depth 3, over the nesting limit of 2/);
  expect((await sandbox.listJobs()).map(({ details }) => details.parent)).toEqual([undefined, 'agent-1', 'agent-2']);
});

test('a nested dispatch inherits read-only and the real home, and cannot go to the background', async () => {
  const sandbox = await createDispatchSandbox();
  const nested = 'env -u AGENTHOOKS_DISPATCH agenthooks dispatch reporter x';
  const { stdout } = await sandbox.dispatch([
    'script',
    `${nested}; ${nested} --background; echo "exit $?"`,
    '--read-only',
  ]);
  expect(stdout).toMatch(/cannot use --background.*exit 2|exit 2.*cannot use --background/s);
  const [, { details }] = await sandbox.listJobs();
  expect(details.readOnly).toBe(true);
  expect(JSON.parse(details.answer).env.AGENTHOOKS_REAL_HOME).toBe(sandbox.home);
});

test("a hook's command dispatches nothing inside a dispatched agent", async () => {
  const review = { on: 'post-commit', run: 'agenthooks dispatch script "touch reviewed"' };
  const sandbox = await createDispatchSandbox({}, { review });
  await sandbox.dispatch(['script', 'git commit -q --allow-empty -m Inner']);
  expect([sandbox.exists('reviewed'), (await sandbox.listJobs()).length]).toEqual([false, 1]);
  await sandbox.git('commit', '-q', '--allow-empty', '-m', 'Outer');
  expect(sandbox.exists('reviewed')).toBe(true);
});
