import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const skip = 'git commit --no-verify';

async function setUp(config) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', ...config });
  return { sandbox, agent: createCaller(sandbox) };
}

test('the config that a bare install writes has the three guards', async () => {
  const sandbox = await createSandbox();
  sandbox.write('.claude/settings.json', '{}');
  expect(await sandbox.agenthooks(['install'])).toMatchObject({ exitCode: 0 });
  expect(sandbox.read('agenthooks.yaml')).toContain('use: [protect-work, protect-secrets, protect-hooks]');
  expect(decisionOf(await createCaller(sandbox).shell(skip))).toBe('deny');
});

test('a hook of the same name changes only the keys that it gives', async () => {
  const { agent } = await setUp({ use: 'protect-hooks', hooks: { 'protect-hooks': { exclude: '.husky' } } });
  expect(decisionOf(await agent.preEdit('.husky/pre-commit'))).toBeUndefined();
  expect(decisionOf(await agent.preEdit('.claude/settings.json'))).toBe('ask');
});

test('an action of its own replaces a built-in hook', async () => {
  const { agent } = await setUp({ use: 'protect-hooks', hooks: { 'protect-hooks': { command: 'ls', deny: 'Mine.' } } });
  expect(decisionOf(await agent.shell(skip))).toBeUndefined();
  expect(reasonOf(await agent.shell('ls'))).toContain('Mine.');
});

test('the local file can turn a built-in hook on, and off', async () => {
  const { sandbox, agent } = await setUp({});
  sandbox.write('agenthooks.local.yaml', 'use: protect-hooks');
  await sandbox.agenthooks(['install']);
  expect(decisionOf(await agent.shell(skip))).toBe('deny');

  sandbox.write('agenthooks.local.yaml', 'hooks: {protect-hooks: {skip: true}}');
  await sandbox.install({ providers: 'claude', use: 'protect-hooks' });
  expect(decisionOf(await agent.shell(skip))).toBeUndefined();
});

test('a guard that both the user file and the repository use gives its reason once', async () => {
  const { sandbox, agent } = await setUp({ use: 'protect-hooks' });
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), 'providers: claude\nuse: protect-hooks');
  await sandbox.agenthooks(['install', '--user']);
  expect(reasonOf(await agent.shell(skip)).match(/--no-verify/g)).toHaveLength(1);
});

test.each([
  ['has gained an event', { 'protect-hooks': ['pre-shell'] }, /also needs pre-edit. Run `agenthooks install`/],
  ['is unknown to this version', { 'protect-hooks': ['pre-shell', 'pre-edit'], later: ['stop'] }, /later does not run/],
])('when an approved built-in hook %s, the person is told and the guards hold', async (_, use, notice) => {
  const { sandbox, agent } = await setUp({ use: 'protect-hooks' });
  const [path] = globSync(join(sandbox.state, 'approvals/*/repository-*.json'));
  const approval = JSON.parse(readFileSync(path, 'utf8'));
  sandbox.write(path, JSON.stringify({ ...approval, layer: { ...approval.layer, use } }));
  const reply = await agent.shell(skip);
  expect(decisionOf(reply)).toBe('deny');
  expect(reply.systemMessage).toMatch(notice);
});

test('what `builtins` shows of each hook is a config that installs', async () => {
  const sandbox = await createSandbox();
  const names = JSON.parse((await sandbox.agenthooks(['builtins', '--json'])).stdout).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['protect-work', 'protect-secrets', 'protect-hooks']));
  for (const name of names) {
    const { stdout } = await sandbox.install((await sandbox.agenthooks(['builtins', name])).stdout);
    expect(stdout).toContain(name);
  }
  const typo = await sandbox.agenthooks(['builtins', 'protect-wrok']);
  expect(typo).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"protect-work"') });
});
