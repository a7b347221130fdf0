import { expect, test } from 'vitest';
import { allowed, dangerous, denied } from '../support/guard-cases.ts';
import { arrange, decide, forbidden, guard } from './arrange.ts';

const off = { env: { AGENTHOOKS_WARM: '0' } };

test('every guard case gets the same reply warm and cold, and the same line in the log', async () => {
  const { worker, shellCall, fireWarm, fireCold } = await arrange({ dangerous });
  const readLastFiring = () =>
    JSON.stringify(
      worker.select('SELECT provider, event, root, session, details FROM firings ORDER BY id DESC LIMIT 1'),
    ).replace(/durationMs\\":\d+/g, '');
  for (const command of [...denied, ...allowed]) {
    const reply = await fireWarm(shellCall(command));
    const firing = readLastFiring();
    expect(decide(reply), command).toBe(denied.includes(command) ? 'deny' : undefined);
    expect(await fireCold(shellCall(command), off)).toEqual(reply);
    expect(readLastFiring()).toBe(firing);
  }
});

test("each call is judged with its caller's directory and variables", async () => {
  const { sandbox, shellCall, fireWarm, warmUp } = await arrange();
  await warmUp();
  const input = shellCall(forbidden, { cwd: undefined });
  const outside = { cwd: sandbox.home };
  expect(decide(await fireWarm(input))).toBe('deny');
  expect(decide(await fireWarm(input, outside))).toBeUndefined();
  expect(decide(await fireWarm(input, { ...outside, env: { CLAUDE_PROJECT_DIR: sandbox.root } }))).toBe('deny');
  expect(decide(await fireWarm(input, { env: { AGENTHOOKS_SKIP: `'"$(x)\n,guard` } }))).toBeUndefined();
  expect(decide(await fireWarm(input))).toBe('deny');
});

test('an edited or newly approved config counts from the very next call', async () => {
  const { sandbox, worker, shellCall, fire, fireWarm, warmUp } = await arrange();
  const first = await warmUp();
  const config = { providers: ['claude'], hooks: { guard: { ...guard, command: 'make' } } };
  sandbox.write('agenthooks.yaml', JSON.stringify(config));
  const unapproved = await fire(shellCall(forbidden));
  expect(decide(unapproved)).toBe('deny');
  expect(unapproved.stdout).toContain('not approved');
  expect((await fireWarm(shellCall(forbidden))).stdout).not.toContain('not approved');
  await sandbox.install(config);
  expect(decide(await fire(shellCall('make')))).toBe('deny');
  expect(decide(await fireWarm(shellCall(forbidden)))).toBeUndefined();
  expect(worker.find()).toEqual(first);
});
