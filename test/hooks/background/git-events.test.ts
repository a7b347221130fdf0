import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createJobSandbox, gate } from '../../support/jobs.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

async function createRepository(hook, settings?) {
  const jobs = await createJobSandbox({ review: { on: 'post-commit', async: true, ...hook } }, settings);
  const { sandbox } = jobs;
  const commit = async (name, env = {}) => {
    sandbox.write(name, name);
    await sandbox.git('add', '--', name);
    const { stderr } = await sandbox.run('git', ['commit', '-qm', 'Change'], { env, reject: true });
    return { stderr, id: await sandbox.git('rev-parse', 'HEAD') };
  };
  const statuses = async () => (await jobs.list()).map(({ status }) => status);
  return { ...jobs, commit, statuses };
}

test('a queued job keeps the commit, branch, files and environment of its own commit', async () => {
  const run = `${gate()}; printf '%s|' {commit} {branch} {files} "$WHO" "$GIT_INDEX_FILE" "$GIT_OPTIONAL_LOCKS"`;
  const { sandbox, commit, statuses, openGate, logOf } = await createRepository({ run }, { concurrency: 1 });
  const first = await commit('a', { WHO: 'first' });
  const second = await commit('$(b) c', { WHO: 'second' });
  await sandbox.git('checkout', '-qb', 'elsewhere');
  await commit('d');
  expect([first.stderr, second.stderr]).toEqual([
    'agenthooks: review started as bash-1.',
    'agenthooks: review queued as bash-2.',
  ]);
  expect(await statuses()).toEqual(['running', 'queued', 'queued']);
  openGate();
  expect(await logOf('bash-1')).toBe(`${first.id}|main|a|first||0|`);
  expect(await logOf('bash-2')).toBe(`${second.id}|main|$(b) c|second||0|`);
});

test("the user's concurrency wins, jobs start in order, and a job started by hand takes no slot", async () => {
  const run = `${gate()}; mkdir "$HOME/lock" && echo {files} >> "$HOME/order" && sleep 0.2 && rmdir "$HOME/lock"`;
  const { sandbox, commit, start, statuses, openGate, settled } = await createRepository({ run }, { concurrency: 8 });
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), 'concurrency: 1\n');
  await sandbox.agenthooks(['install', '--user'], { reject: true });
  await start(gate('never'));
  for (const name of 'abcd') await commit(name);
  expect(await statuses()).toEqual(['running', 'running', 'queued', 'queued', 'queued']);
  openGate();
  await settled('bash-5');
  expect(sandbox.read(join(sandbox.home, 'order'))).toBe('a\nb\nc\nd\n');
});

test('SIGKILLed workers, running or queued, leave no process and no stuck queue', async () => {
  const run = 'touch "$HOME/"{files}; sleep 600 & echo "child $!"; wait';
  const { sandbox, commit, job, list, printed, statuses } = await createRepository({ run }, { concurrency: 1 });
  for (const name of 'abcd') await commit(name);
  const [, child] = await printed('bash-1', /child (\d+)/);
  await job('kill', 'bash-3');
  const [running, queued] = await list();
  for (const { workerPid } of [queued, running]) process.kill(workerPid, 'SIGKILL');
  await waitUntil(() => sandbox.exists(join(sandbox.home, 'd')) && !isRunning(child));
  expect(await statuses()).toEqual(['interrupted', 'interrupted', 'killed', 'running']);
  expect(['b', 'c'].filter((name) => sandbox.exists(join(sandbox.home, name)))).toEqual([]);
});

test.for([
  ['rebase', '--merge', 'main'],
  ['rebase', '--apply', 'main'],
  ['cherry-pick', 'main~2..main'],
])('git %s %s starts nothing', async (args) => {
  const { sandbox, commit, list } = await createRepository({ run: 'true', on: ['post-commit', 'post-applypatch'] });
  const off = { AGENTHOOKS: '0' };
  await sandbox.git('branch', 'topic');
  for (const name of 'ab') await commit(name, off);
  await sandbox.git('checkout', '-q', 'topic');
  for (const name of 'cde') await commit(name, off);
  await sandbox.git(...args);
  expect(await list()).toEqual([]);
  await commit('f');
  expect(await list()).toHaveLength(1);
});

test('an async pre-commit hook cannot fail the commit, and leaves unstaged work alone', async () => {
  const { sandbox, settled, logOf } = await createRepository({ on: 'pre-commit', run: 'cat {files}; false' });
  sandbox.write('a', 'staged\n');
  await sandbox.git('add', 'a');
  sandbox.write('a', 'staged\nunstaged\n');
  await sandbox.git('commit', '-qm', 'Change');
  expect(await settled('bash-1')).toMatchObject({ status: 'failed', exitCode: 1, changedPaths: [] });
  expect(await logOf('bash-1')).toBe('staged\nunstaged\n');
});

test('the job belongs to the repository, and remembers the session that committed', async () => {
  const { sandbox, commit, list } = await createRepository({ run: 'true' });
  await commit('a');
  const { id } = await commit('b', { CLAUDE_CODE_SESSION_ID: 'author' });
  const session = `repository:${sandbox.root}`;
  expect(await list()).toMatchObject([
    { session, target: null },
    { session, target: 'claude:author', details: { commit: id } },
  ]);
});

test("a job that a git hook's own command starts belongs to the repository too", async () => {
  const { sandbox, commit, list } = await createRepository({ async: false, run: 'agenthooks job start -- true' });
  await commit('a', { CLAUDE_CODE_SESSION_ID: 'author' });
  expect(await list()).toMatchObject([{ session: `repository:${sandbox.root}`, target: 'claude:author' }]);
});

test('run by hand, an async hook runs in the foreground', async () => {
  const { sandbox, list } = await createRepository({ run: 'echo by hand; false' });
  expect(await sandbox.agenthooks(['run', 'post-commit'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('by hand'),
  });
  expect(await list()).toEqual([]);
});

/** Commits as an agent would from a sandbox in which the database cannot be opened. */
async function commitWithoutState(hook) {
  const repository = await createRepository(hook);
  const { sandbox, commit } = repository;
  const database = join(sandbox.state, 'state.db');
  await sandbox.run('sh', ['-c', 'rm -f "$1"*; mkdir "$1"', 'sh', database], { reject: true });
  const made = await commit('a', { CODEX_SESSION_ID: 'confined' });
  const byPerson = await commit('b');
  await sandbox.run('rmdir', [database], { reject: true });
  return { ...repository, made, byPerson, agent: createCaller(sandbox, 'codex', 'confined') };
}

test("what a confined git hook could not start is started once, by that session's next hook", async () => {
  const { sandbox, made, byPerson, agent, list, logOf } = await commitWithoutState({ run: 'echo {commit} {files}' });
  expect(made.stderr).toContain("review will be started by the session's next hook");
  expect(byPerson.stderr).toContain('review could not start');
  await createCaller(sandbox, 'codex', 'other').shell('ls');
  expect(await list()).toEqual([]);
  await Promise.all(['ls', 'pwd', 'id'].map((command) => agent.shell(command)));
  expect(await list()).toMatchObject([{ session: `repository:${sandbox.root}`, target: 'codex:confined' }]);
  expect(await logOf('bash-1')).toBe(`${made.id} a\n`);
});

test.for([{ hook: 'repository:unapproved' }, { files: ['../outside'] }, { commit: '--output=x' }, { root: '/' }])(
  'a note that was changed to %j starts nothing',
  async (change) => {
    const { sandbox, agent, list } = await commitWithoutState({ run: 'echo {files}' });
    const directory = sandbox.path('.git/agenthooks/deferred');
    const note = join(
      directory,
      readdirSync(directory).find((name) => !name.endsWith('.log')),
    );
    writeFileSync(note, JSON.stringify({ ...JSON.parse(readFileSync(note, 'utf8')), ...change }));
    await agent.shell('ls');
    expect([await list(), readdirSync(directory)]).toEqual([[], []]);
  },
);
