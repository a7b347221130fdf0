import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCheckpointed, readCheckpoints } from '../../support/checkpoints.ts';
import { createRepository, fixer, killWithWatcher, lines, pause } from '../../support/git.ts';
import { waitUntil } from '../../support/waiting.ts';

const [base, staged, unstaged] = [lines('one', 'two'), lines('staged', 'two'), lines('staged', 'unstaged')];

async function arrange(hook) {
  const repo = await createRepository({ hook: { on: 'pre-commit', ...hook } }, { 'a.txt': base });
  await repo.stage('a.txt', staged, unstaged);
  return repo;
}

function callClaude(repo, event, fields = {}, env = {}) {
  const input = JSON.stringify({ session_id: 's', cwd: repo.root, hook_event_name: event, ...fields });
  return repo.agenthooks(['run', '--provider', 'claude', '--event', event], { input, env });
}

test.each([
  ['a check', {}],
  ['a fixer', fixer],
])('work comes back by itself after SIGKILL during %s, and the next command says so once', async (_, hook) => {
  const repo = await arrange({ ...hook, run: 'kill -9 $PPID' });
  await repo.commit();
  await waitUntil(() => repo.read('a.txt') === unstaged);
  expect((await repo.agenthooks(['status'])).stderr).toContain('Restored your work in 1 file: a.txt');
  expect((await repo.agenthooks(['status'])).stderr).toBe('');
  expect(repo.exists('.git/agenthooks/backup')).toBe(false);
  expect(readCheckpoints(repo)).toMatchObject([{ pinned: false, files: [{ content: unstaged }] }]);
});

test.each([
  ['a command', (repo) => repo.agenthooks(['log'])],
  ['uninstall', (repo) => repo.agenthooks(['uninstall'])],
  ["an agent's prompt", (repo) => callClaude(repo, 'UserPromptSubmit', { prompt: 'Go on' })],
])('when the watcher died too, %s brings the work back', async (_, call) => {
  const repo = await arrange({ run: killWithWatcher });
  await repo.commit();
  expect(repo.read('a.txt')).toBe(staged);
  const { stdout, stderr } = await call(repo);
  expect(stdout + stderr).toContain('Restored your work in 1 file');
  expect(repo.read('a.txt')).toBe(unstaged);
});

test('a checkpoint outlives a kill, a stash and the removal of the worktree', async () => {
  const repo = await createRepository({ hook: { on: 'pre-commit', run: killWithWatcher } }, { 'a.txt': base });
  const cwd = join(repo.base, 'linked');
  await repo.git('worktree', 'add', '-q', cwd);
  repo.write(join(cwd, 'a.txt'), staged);
  await repo.git('-C', cwd, 'add', 'a.txt');
  repo.write(join(cwd, 'a.txt'), unstaged);
  await repo.commit([], { cwd });
  await repo.git('-C', cwd, 'stash');
  await repo.git('worktree', 'remove', cwd);

  const [{ id }] = JSON.parse((await repo.agenthooks(['checkpoint', 'list', '--json'])).stdout);
  await repo.agenthooks(['checkpoint', 'restore', id, '--to', repo.note('rescued')]);
  expect(repo.readNote('rescued/a.txt')).toBe(unstaged);
  expect(readCheckpoints(repo)).toMatchObject([{ pinned: true }]);
});

test.each([
  ['a stash', [['stash']], base],
  ['a stash and a checkout', [['stash'], ['checkout', 'other']], `other\n${base}`],
])('after %s, the work is named and not merged', async (_, commands, left) => {
  const repo = await createRepository({ hook: { on: 'pre-commit', run: killWithWatcher } }, { 'a.txt': base });
  await repo.git('checkout', '-b', 'other');
  repo.write('a.txt', `other\n${base}`);
  await repo.commitAll();
  await repo.git('checkout', 'main');
  await repo.stage('a.txt', staged, unstaged);
  await repo.commit();
  for (const args of commands) await repo.git(...args);
  const { stderr } = await repo.agenthooks(['status']);
  expect(repo.read('a.txt')).toBe(left);
  expect(repo.readNamed(stderr)).toEqual([unstaged]);
  expect(readCheckpoints(repo).filter(({ pinned }) => pinned)).toHaveLength(1);
});

test('status shows hidden work while the hooks run', async () => {
  const repo = await arrange({ run: pause });
  const commit = repo.commit();
  await repo.waitForNote('started');
  const { stdout } = await repo.agenthooks(['status']);
  const { hidden } = JSON.parse((await repo.agenthooks(['status', '--json'])).stdout);
  repo.write(repo.note('proceed'), '');
  await commit;
  expect(stdout).toContain('a.txt: back when the hooks end');
  expect(repo.readNamed(stdout)).toEqual([unstaged]);
  expect(hidden).toMatchObject([{ files: ['a.txt'] }]);
  expect((await repo.agenthooks(['status'])).stdout).not.toContain('a.txt');
});

test('with nowhere to save a checkpoint, nothing is hidden and the commit says why', async () => {
  const repo = await arrange({ run: 'cp a.txt "$OUT/seen"' });
  repo.write(join(repo.state, 'checkpoints'), 'in the way');
  repo.write('.git/agenthooks/shelf.db/in-the-way', '');
  expect(await repo.commit()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('cannot save a checkpoint'),
  });
  expect([repo.read('a.txt'), repo.exists(repo.note('seen'))]).toEqual([unstaged, false]);
});

test('while the state cannot be written the git directory holds the checkpoint, and the next call takes it over', async () => {
  const repo = await arrange({ run: 'true' });
  repo.write(join(repo.state, 'checkpoints'), 'in the way');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  await repo.run('rm', [join(repo.state, 'checkpoints')]);
  expect(readCheckpoints(repo)).toMatchObject([{ isShelved: true }]);
  await callClaude(repo, 'PostToolUse', { tool_name: 'Bash', tool_input: { command: 'git commit' } });
  expect(readCheckpoints(repo)).toMatchObject([{ isShelved: false }]);
  expect(readCheckpointed(repo)).toEqual([unstaged]);
});

const read = (repo, name) => ({ tool_name: 'Read', tool_input: { file_path: repo.path(name) } });
const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } });

test("an agent's tool waits for a hidden file, and no other tool does", async () => {
  const repo = await arrange({ run: pause });
  const commit = repo.commit();
  await repo.waitForNote('started');
  for (const call of [read(repo, 'agenthooks.yaml'), shell('cat data.txt a.txt.bak')])
    expect((await callClaude(repo, 'PreToolUse', call)).stdout).not.toContain('deny');

  const log = join(repo.state, 'logs', 'debug.log');
  const waiting = callClaude(repo, 'PreToolUse', read(repo, 'a.txt'), { AGENTHOOKS_DEBUG: '1' });
  const seen = waiting.then(({ stdout }) => [stdout.includes('deny'), repo.read('a.txt')]);
  await waitUntil(() => repo.exists(log) && repo.read(log).includes('waiting for a commit'));
  repo.write(repo.note('proceed'), '');
  expect(await seen).toEqual([false, unstaged]);
  await commit;
});

test('a tool that has waited too long is told to try again', async () => {
  const repo = await arrange({ run: pause });
  const commit = repo.commit();
  await repo.waitForNote('started');
  const env = { AGENTHOOKS_TEST_LIMITS: 'hiddenFileWaitMs=200' };
  const { stdout } = await callClaude(repo, 'PreToolUse', shell('sed -i s/a/b/ ./a.txt'), env);
  repo.write(repo.note('proceed'), '');
  await commit;
  expect(JSON.parse(stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('a.txt lacks its unstaged changes'),
  });
});

test("an agent that the commit's own hook runs does not wait for it", async () => {
  const call = `printf '{"session_id":"s","cwd":"%s","hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"a.txt"}}' "$PWD"`;
  const repo = await arrange({ run: `${call} | agenthooks run --provider claude --event PreToolUse > "$OUT/reply"` });
  expect(await repo.commit([], { env: { AGENTHOOKS_TEST_LIMITS: 'hiddenFileWaitMs=200' } })).toMatchObject({
    exitCode: 0,
  });
  expect(repo.readNote('reply').trim()).toBe('{}');
});

test("with a commit's hook alone, install has the agent call us before it reads, edits or runs anything", async () => {
  const repo = await createRepository({});
  await repo.install({ providers: ['claude'], hooks: { check: { on: 'pre-commit', run: 'true' } } });
  const [{ matcher }] = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse;
  expect(['Read', 'Edit', 'Write', 'Bash'].filter((tool) => !new RegExp(matcher).test(tool))).toEqual([]);
});
