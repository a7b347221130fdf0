import { expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

test('lists the sessions of this worktree, the latest first, and shows the current one', async () => {
  const sandbox = await createSandbox();
  const list = async (args, options?) =>
    JSON.parse((await sandbox.agenthooks(['session', 'list', '--json', ...args], options)).stdout).map(
      ({ id, status }) => `${id} ${status}`,
    );
  expect(await list([])).toEqual([]);
  await createCaller(sandbox, 'codex', '007').start();
  await createCaller(sandbox, 'claude', 'busy').send('SubagentStart', { agent_id: 'a', agent_type: 'code \n review' });
  expect(await list([])).toEqual(['busy monitoring', '007 idle']);
  expect(await list([], { cwd: sandbox.home })).toEqual([]);
  expect(await list(['--all'], { cwd: sandbox.home })).toHaveLength(2);
  expect(await list(['--session', '007'])).toEqual(['007 idle']);
  const { stdout } = await sandbox.agenthooks(['session', 'status', '--session', 'busy']);
  expect(stdout).toMatch(
    /^claude busy: monitoring 1 task\n {2}claude-agent:a {2}code review\n\nHistory:\n.* live claude-agent:a/,
  );
  const current = await sandbox.agenthooks(['session', 'status'], { env: { CODEX_SESSION_ID: '007' } });
  expect(current.stdout).toBe('codex 007: idle');
});

test.each([
  [['status', '--session', 'nobody'], {}, 1, 'unknown session "nobody"'],
  [['close'], { CODEX_SESSION_ID: 'unseen' }, 1, 'unknown session "unseen"'],
  [['close'], {}, 1, 'Name one with --session'],
  [['close', '--all'], {}, 2, '--all is for session list'],
  [['close', '--session', 'a', '--session', 'b'], {}, 2, 'expects one id'],
  [['stop'], {}, 2, 'list, status or close'],
])('refuses session %j', async (args, env, exitCode, message) => {
  const sandbox = await createSandbox();
  const result = await sandbox.agenthooks(['session', ...args], { env });
  expect([result.exitCode, result.stderr]).toEqual([exitCode, expect.stringContaining(message)]);
});
