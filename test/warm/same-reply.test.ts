import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProvider, providers } from '../../src/providers/table.ts';
import { isServed } from '../../src/warm/served-events.ts';
import { allowed, dangerous, denied } from '../support/guard-cases.ts';
import { projectRoot } from '../support/sandbox.ts';
import { arrange, decide, forbidden, guard } from './arrange.ts';

const captured = providers
  .map(({ name }) => name)
  .filter((name) => existsSync(join(projectRoot, 'test/fixtures', name)));
const off = { env: { AGENTHOOKS_WARM: '0' } };

test.each(captured)(
  'every captured %s payload gets the same reply warm and cold',
  { timeout: 300_000 },
  async (provider) => {
    const { sandbox, observe, fireCold, fire, worker } = await arrange(
      {
        echo: { on: 'pre-shell', command: 'echo', deny: 'No "echo", 100% \\ sûr.' },
        reads: { on: 'pre-read', files: '*.{md,png}', ask: 'Read it?' },
        edits: { on: ['pre-edit', 'post-edit'], files: '*.txt', context: 'Mind the\nline endings.' },
        after: { on: 'post-shell', match: 'h\\w+', context: 'Noted.' },
      },
      { provider },
    );
    for (const name of ['a.txt', 'f.txt', 'sub/g.txt']) sandbox.write(name, '');
    const directory = join(projectRoot, 'test/fixtures', provider);
    const warmReplies = [];
    let toolCalls = 0;
    for (const name of readdirSync(directory).filter((each) => each.endsWith('.json'))) {
      const input = readFileSync(join(directory, name), 'utf8').replaceAll('/home/dev/repo', sandbox.root);
      const { hook_event_name, type } = JSON.parse(input);
      const native = hook_event_name ?? type ?? name.replace(/(-.*)?\.json$/, '');
      const event = findProvider(provider).events[native]?.event;
      // The first call may bring what is shown once: a notice, or context that was held for a prompt.
      if (isServed(event) || event === 'prompt') await fire(input, { native });
      if (isServed(event) && ++toolCalls === 1) await worker.ready();
      const { reply, isWarm } = await observe(input, { native });
      expect(reply, name).toEqual(await fireCold(input, { native, ...off }));
      if (isWarm) warmReplies.push(reply.stdout);
    }
    // Some go cold by design, such as an `ask` that depends on how the agent was started.
    expect(warmReplies.length).toBeGreaterThan(toolCalls / 2);
    expect(new Set(warmReplies).size).toBeGreaterThan(1);
  },
);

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
