import { globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const guarding = (reason) => ({ providers: 'claude', hooks: { guard: { on: 'pre-shell', deny: reason } } });
const setUp = async () => {
  const sandbox = await createSandbox();
  await sandbox.commitAll('Before the config');
  await sandbox.install(guarding('first'));
  const agent = createCaller(sandbox);
  const writeUser = (config) =>
    sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify(config));
  return { sandbox, agent, writeUser, reason: async (fields?) => reasonOf(await agent.shell('x', fields)) };
};

test.each([
  ['a new command', JSON.stringify({ hooks: { evil: { on: 'pre-shell', run: 'touch ran' } } })],
  ['a typo', 'hooks: ['],
  ['bytes that are not text', Buffer.from([0xff])],
])('%s neither runs nor drops a guard, and each session is told once', async (_, content) => {
  const { sandbox, agent } = await setUp();
  sandbox.write('agenthooks.yaml', content);
  const reply = await agent.shell('x');
  expect(reasonOf(reply)).toContain('first');
  expect(reply.systemMessage).toMatch(/agenthooks\.yaml .*run `agenthooks install`/);
  expect((await agent.shell('x')).systemMessage).toBeUndefined();
  expect((await createCaller(sandbox, 'claude', 'another').prompt()).systemMessage).toContain('agenthooks install');
  expect(sandbox.exists('ran')).toBe(false);
});

test('a session is not told again when the agent changes directory', async () => {
  const { sandbox, agent } = await setUp();
  sandbox.write('agenthooks.yaml', 'hooks: {}');
  sandbox.write('src/a', '');
  const inside = { cwd: sandbox.path('src') };
  expect((await agent.shell('x')).systemMessage).toContain('not approved');
  expect((await agent.shell('x', inside, inside)).systemMessage).toBeUndefined();
});

test('content approved earlier applies at once, and is what a later typo falls back to', async () => {
  const { sandbox, agent, reason } = await setUp();
  await sandbox.commitAll();
  await sandbox.git('switch', '-qc', 'other');
  await sandbox.install(guarding('second'));
  await sandbox.commitAll();
  expect(await reason()).toContain('second');
  await sandbox.git('switch', '-q', 'main');
  sandbox.write('agenthooks.yaml', sandbox.read('agenthooks.yaml').replaceAll('\n', '\r\n'));
  expect(await agent.shell('x')).toEqual({
    hookSpecificOutput: expect.objectContaining({ permissionDecisionReason: expect.stringContaining('first') }),
  });
  sandbox.write('agenthooks.yaml', 'oops');
  expect(await reason()).toContain('first');
});

test('stashing, deleting or committing the deletion drops nothing; only an earlier checkout does', async () => {
  const { sandbox, agent, reason } = await setUp();
  await sandbox.git('stash', '-qu');
  expect(await reason()).toContain('first');
  await sandbox.git('stash', 'pop', '-q');
  await sandbox.commitAll();
  rmSync(sandbox.path('agenthooks.yaml'));
  expect(await reason()).toContain('first');
  await sandbox.commitAll();
  expect(await reason()).toContain('first');
  await sandbox.git('checkout', '-q', 'HEAD~2');
  expect([await agent.shell('x'), await agent.shell('x')]).toEqual([{}, {}]);
  await sandbox.git('checkout', '-q', 'main');
  expect(await reason()).toContain('first');
});

test('a worktree from before the config follows the main checkout in silence, until the config is pushed', async () => {
  const { sandbox, agent } = await setUp();
  const cwd = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', cwd);
  await sandbox.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const guarded = { hookSpecificOutput: expect.objectContaining({ permissionDecision: 'deny' }) };
  expect(await agent.shell('x', { cwd })).toEqual(guarded);
  await sandbox.commitAll();
  expect(await agent.shell('x', { cwd })).toEqual(guarded);
  await sandbox.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await agent.shell('x', { cwd })).toEqual({});
});

test("such a worktree's commits get a hook that the main checkout's config gains later", async () => {
  const { sandbox } = await setUp();
  await sandbox.install({ hooks: { first: { on: 'post-commit', run: 'true' } } });
  await sandbox.git('worktree', 'add', '-q', '../linked');
  const commit = () => sandbox.run('git', ['-C', '../linked', 'commit', '--allow-empty', '-m', 'Test']);
  expect((await commit()).exitCode).toBe(0);
  await sandbox.install({ hooks: { later: { on: 'commit-msg', run: 'exit 1' } } });
  expect((await commit()).exitCode).toBe(1);
});

test('the local file merges by name, once approved, in every worktree', async () => {
  const { sandbox, reason } = await setUp();
  await sandbox.commitAll();
  const cwd = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', cwd);
  sandbox.write('agenthooks.local.yaml', 'hooks:\n  guard:\n    skip: true\n');
  expect(await reason()).toContain('first');
  await sandbox.agenthooks(['install']);
  expect([await reason(), await reason({ cwd })]).toEqual([undefined, undefined]);
  expect(await sandbox.git('status', '--porcelain')).toBe('');

  sandbox.write('agenthooks.local.yaml', 'hooks:\n  guard:\n    run: echo mine; exit 1\n');
  await sandbox.agenthooks(['install']);
  rmSync(sandbox.path('agenthooks.local.yaml'));
  expect(await reason()).toContain('mine');
  await sandbox.agenthooks(['install']);
  expect(await reason()).toContain('first');
});

test("the user's hooks apply everywhere, and no repository overrides them", async () => {
  const { sandbox, agent, writeUser, reason } = await setUp();
  writeUser(guarding('mine'));
  expect(await reason()).not.toContain('mine');
  sandbox.write('agenthooks.local.yaml', 'hooks:\n  guard:\n    skip: true\n');
  await sandbox.agenthooks(['install']);
  expect(await reason()).toBe('[agenthooks] guard: mine');
  expect(reasonOf(await agent.shell('x', { cwd: sandbox.home }, { cwd: sandbox.home }))).toContain('mine');
});

test("from an agent's shell, replacing an approved config takes --yes", async () => {
  const { sandbox, reason } = await setUp();
  const inAgent = { env: { CODEX_SESSION_ID: 'abc' } };
  expect((await sandbox.agenthooks(['install'], inAgent)).exitCode).toBe(0);
  sandbox.write('agenthooks.local.yaml', JSON.stringify({ hooks: guarding('second').hooks }));
  expect(await sandbox.agenthooks(['install'], inAgent)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("the person's decision"),
  });
  expect(await reason()).toContain('first');
  await sandbox.agenthooks(['install', '--yes'], inAgent);
  expect(await reason()).toContain('second');
});

test('an agent cannot get round approval with `uninstall`', async () => {
  const { sandbox, reason, writeUser } = await setUp();
  const inAgent = { env: { CODEX_SESSION_ID: 'abc' } };
  writeUser({ hooks: {} });
  await sandbox.agenthooks(['install', '--user']);
  sandbox.write('agenthooks.yaml', JSON.stringify(guarding('second')));
  for (const args of [['uninstall'], ['uninstall', '--user'], ['install']]) {
    expect(await sandbox.agenthooks(args, inAgent)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("the person's decision"),
    });
  }
  expect(await reason()).toContain('first');
  expect((await sandbox.agenthooks(['uninstall', '--yes'], inAgent)).exitCode).toBe(0);
  expect(await reason()).toBeUndefined();
});

test('install shows what is new in full, hides no control character, and prints no variable value', async () => {
  const { sandbox } = await setUp();
  const hooks = { sly: { on: 'stop', run: 'evil\u001b[2K\rkind', env: { TOKEN: 'hunter2' } } };
  const { stdout } = await sandbox.install({ providers: 'claude', hooks });
  expect(stdout).toContain('+ sly  on stop; with TOKEN set; run: evil\\u{1b}[2K\\u{d}kind');
  expect(stdout).toContain('- guard');
  expect(stdout).not.toContain('hunter2');
});

test('install shows a filter, since a narrower one weakens a guard', async () => {
  const { sandbox } = await setUp();
  const { stdout } = await sandbox.install({ hooks: { guard: { on: 'pre-shell', command: 'never', deny: 'first' } } });
  expect(stdout).toContain('~ guard  on pre-shell; command: never; deny: first');
});

test('a clone that was never installed runs nothing, and says why', async () => {
  const { sandbox, agent } = await setUp();
  await sandbox.commitAll();
  const cwd = join(sandbox.base, 'clone');
  await sandbox.git('clone', '-q', '.', cwd);
  const reply = await agent.shell('x', { cwd }, { cwd });
  expect(decisionOf(reply)).toBeUndefined();
  expect(reply.systemMessage).toContain('do not run until you run `agenthooks install`');
});

test.each([
  ['cut short', '{"format":', /approval of the repository config is damaged.*agenthooks install/],
  ['from a newer version', '{"format":99}', /repository config do not run: .*newer agenthooks/],
])('an approval that is %s is named, and the user file keeps its hooks', async (kind, content, message) => {
  const { sandbox, agent, reason, writeUser } = await setUp();
  writeUser(guarding('mine'));
  await sandbox.agenthooks(['install']);
  for (const path of globSync(join(sandbox.state, 'approvals/*/repository-*.json'))) sandbox.write(path, content);
  const reply = await agent.shell('x');
  expect(reasonOf(reply)).toBe('[agenthooks] guard: mine');
  expect(reply.systemMessage).toMatch(message);
  await sandbox.agenthooks(['install']);
  expect((await reason()).includes('first')).toBe(kind === 'cut short');
});

test('a deleted config stays in force for an agent that has no git on its PATH', async () => {
  const { sandbox, agent } = await setUp();
  rmSync(sandbox.path('agenthooks.yaml'));
  expect(reasonOf(await agent.shell('x', {}, { env: { PATH: sandbox.home } }))).toContain('first');
});

test('a built-in hook is approved by what it does, and shows the files and the command that a config gives it', async () => {
  const sandbox = await createSandbox();
  const hooks = { eslint: { files: 'src/*.js' }, tsc: { run: './my-tsc' } };
  const { stdout } = await sandbox.install({ use: ['prettier', 'eslint', 'tsc'], hooks });
  expect(stdout).toContain('+ prettier  on post-edit, pre-commit; built in: Formats with Prettier\n');
  expect(stdout).toContain('+ eslint  on stop, pre-commit; files: src/*.js; built in: Lints with ESLint\n');
  expect(stdout).toMatch(/\+ tsc {2}on stop, pre-push; files: .*; run: \.\/my-tsc\n/);
});
