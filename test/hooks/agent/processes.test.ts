import { expect, onTestFinished, test } from 'vitest';
import { createCaller, reasonOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

const setUp = async (hooks) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', hooks });
  return { sandbox, agent: createCaller(sandbox) };
};
const stubborn = `sh -c 'trap "" TERM; echo $$ > pid; while :; do sleep 1; done' & wait`;

test('we return when the hook exits, though its child still holds stdout', async () => {
  const { sandbox, agent } = await setUp({
    leaves: { on: 'pre-shell', run: 'sleep 300 & echo $! > pid; echo said; exit 1' },
  });
  expect(reasonOf(await agent.shell('x'))).toContain('said');
  const pid = Number(sandbox.read('pid'));
  onTestFinished(() => void process.kill(pid));
  expect(isRunning(pid)).toBe(true);
});

test('a timeout ends the whole group, even a child that ignores SIGTERM', async () => {
  const { sandbox, agent } = await setUp({ slow: { on: 'pre-shell', run: stubborn, timeout: 2 } });
  expect((await agent.shell('x')).systemMessage).toContain('timed out');
  await waitUntil(() => !isRunning(sandbox.read('pid')));
});

test("the reply comes before the provider's own timeout, with the other hooks' verdicts", async () => {
  const { agent } = await setUp({
    slow: { on: 'pre-shell', run: 'sleep 300', timeout: '2h' },
    guard: { on: 'pre-shell', deny: 'No.' },
  });
  const reply = await agent.shell('x', {}, { env: { AGENTHOOKS_TEST_LIMITS: 'providerTimeoutMs=2000' } });
  expect(reply.systemMessage).toContain('slow gave no answer (timed out');
  expect(reasonOf(reply)).toContain('No.');
});

test('when the provider stops us, the hooks stop too', async () => {
  const { sandbox, agent } = await setUp({ slow: { on: 'prompt', run: stubborn } });
  const call = sandbox.agenthooks(['run', '--provider', 'claude'], { input: agent.payload('UserPromptSubmit') });
  await waitUntil(() => sandbox.exists('pid') && sandbox.read('pid'));
  call.kill('SIGTERM');
  expect((await call).stdout).toContain('interrupted');
  await waitUntil(() => !isRunning(sandbox.read('pid')));
});

test('fixers run first and in order, then the rest at once', async () => {
  const meet = (own, other) => ({
    on: 'prompt',
    run: `cat order > ${own}; until [ -e ${other} ]; do sleep 0.05; done`,
  });
  const { sandbox, agent } = await setUp({
    left: meet('left', 'right'),
    second: { on: 'prompt', fix: true, run: 'sleep 0.2; echo 1 >> order' },
    first: { on: 'prompt', fix: true, run: 'echo 2 >> order' },
    right: meet('right', 'left'),
  });
  expect(await agent.prompt()).toEqual({});
  expect([sandbox.read('left'), sandbox.read('right')]).toEqual(['1\n2\n', '1\n2\n']);
});

test('a hook can use the /dev names of its streams, and gets its variables', async () => {
  const run =
    'grep -c pre-tool /dev/stdin; echo "$MODE" > /dev/stderr; echo "$AGENTHOOKS_PROVIDER" > /dev/stdout; exit 1';
  const { agent } = await setUp({ streams: { on: 'pre-shell', run, env: { MODE: 7 } } });
  expect(reasonOf(await agent.shell('x'))).toBe('[agenthooks] streams failed (exit 1):\n1\n7\nclaude');
});

test('an agent that a hook starts does not fire that hook again', async () => {
  const { sandbox, agent } = await setUp({
    nested: { on: 'prompt', run: 'echo nested >> ran; agenthooks run --provider claude < payload' },
    other: { on: 'prompt', run: 'echo other >> ran' },
  });
  sandbox.write('payload', agent.payload('UserPromptSubmit'));
  await agent.prompt();
  expect(sandbox.read('ran').trim().split('\n').sort()).toEqual(['nested', 'other', 'other']);
});

test("our runtime stays out of the way: a hook gets the user's Node, and a broken NODE_OPTIONS does not stop us", async () => {
  const { agent } = await setUp({
    node: { on: 'prompt', run: 'echo "$NODE_OPTIONS"; NODE_OPTIONS= node -p process.execPath; agenthooks --version' },
  });
  const reply = await agent.prompt('go', { env: { NODE_OPTIONS: '--require=/missing' } });
  expect(reply.hookSpecificOutput.additionalContext.split('\n')).toEqual([
    '--require=/missing',
    process.execPath,
    expect.stringMatching(/^agenthooks \d/),
  ]);
});
