import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../../support/agent-events.ts';
import { createJobSandbox, gate } from '../../support/jobs.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { isRunning } from '../../support/waiting.ts';

async function createSession(hooks, settings?) {
  const jobs = await createJobSandbox(hooks, settings);
  const agent = createCaller(jobs.sandbox);
  const edit = (name) => {
    jobs.sandbox.write(name, 'x');
    return agent.postEdit(name);
  };
  return { ...jobs, agent, edit };
}

test('an async hook becomes a job of the session, and the other hooks answer as usual', async () => {
  const { sandbox, agent, list, openGate, logOf } = await createSession({
    slow: { on: 'prompt', async: true, run: `${gate()}; cat; echo "$WORD $GIT_OPTIONAL_LOCKS"`, env: { WORD: 'hi' } },
    quick: { on: 'prompt', context: 'At once.' },
  });
  expect(contextOf(await agent.prompt('the prompt'))).toBe('At once.');
  expect(await list()).toMatchObject([{ hook: 'slow', status: 'running', session: 'claude:session-1' }]);
  openGate();
  const [event, variables] = (await logOf('bash-1')).split('\n');
  expect([JSON.parse(event).prompt, variables]).toEqual(['the prompt', 'hi 0']);
  expect((await sandbox.agenthooks(['log'])).stdout).toContain('slow started as bash-1');
});

test("a module's verdict goes to the log and decides the status", async () => {
  const { sandbox, edit, logOf, find } = await createSession({
    check: { on: 'post-edit', async: true, module: 'check.ts' },
  });
  sandbox.write(
    'check.ts',
    `export default ({ files }) => { console.log('looking'); return { decision: 'deny', reason: 'Bad ' + files }; };`,
  );
  expect(await edit('a.txt')).toEqual({});
  expect(await logOf('bash-1')).toBe('looking\nBad a.txt\n');
  expect((await find('bash-1')).status).toBe('failed');
});

test.for([
  [{ timeout: '200ms' }, ''],
  [{}, 'backgroundHookMs=200'],
] as const)('a timeout fails the job and ends its processes: %j %s', async ([settings, limits]) => {
  const { sandbox, agent, settled, logOf } = await createSession({
    slow: { on: 'prompt', async: true, run: 'sleep 600 & echo $!; wait', ...settings },
  });
  sandbox.env.AGENTHOOKS_TEST_LIMITS = limits;
  await agent.prompt();
  expect(await settled('bash-1')).toMatchObject({ status: 'failed', reason: 'timed out after 200ms', exitCode: null });
  expect(isRunning(await logOf('bash-1'))).toBe(false);
});

test('queued runs of one hook give their files to the newest', async () => {
  const { sandbox, edit, list, openGate, logOf } = await createSession(
    { lint: { on: 'post-edit', async: true, dir: '*', run: `${gate()}; echo {files}` } },
    { concurrency: 1 },
  );
  for (const name of ['x/a', 'x/b', 'y/c', 'x/b', 'x/d']) await edit(name);
  sandbox.write('x/e', '');
  await createCaller(sandbox, 'claude', 'other').postEdit('x/e');
  const statuses = (await list()).map(({ status }) => status);
  expect(statuses).toEqual(['running', 'superseded', 'superseded', 'superseded', 'queued', 'queued']);
  openGate();
  expect((await logOf('bash-5')).split(/(?=In )/).sort()).toEqual(['In x:\nb d\n', 'In y:\nc\n']);
  expect([await logOf('bash-2'), await logOf('bash-6')]).toEqual(['', 'In x:\ne\n']);
});

test('an async stop hook gets the files changed since it last passed', async () => {
  const { sandbox, agent, logOf, list } = await createSession({
    tests: { on: 'stop', async: true, files: '*.txt', run: 'echo {files}; test -e fixed.txt' },
  });
  const logs = [];
  for (const [index, name] of ['broken.txt', 'fixed.txt', 'later.txt'].entries()) {
    await agent.prompt();
    sandbox.write(name, '');
    expect(await agent.stop()).toEqual({});
    logs.push(await logOf(`bash-${index + 1}`));
  }
  expect(logs).toEqual(['broken.txt\n', 'broken.txt fixed.txt\n', 'later.txt\n']);
  await agent.stop();
  expect(await list()).toHaveLength(3);
});

test('an async hook on a detached event becomes a job too', async () => {
  const { agent, logOf } = await createSession({ bye: { on: 'session-end', async: true, run: 'echo bye' } });
  await agent.send('SessionEnd', { reason: 'other' }, { args: ['--async'] });
  expect(await logOf('bash-1')).toBe('bye\n');
});

test.for([{ run: 'true' }, { run: 'false', relay: 'never' }])('the next prompt hears nothing of %j', async (hook) => {
  const { agent, edit, settled } = await createSession({ check: { on: 'post-edit', async: true, ...hook } });
  await edit('a');
  await settled('bash-1');
  expect(contextOf(await agent.prompt())).toBeUndefined();
});

test.for([
  [{ hooks: { no: { on: 'pre-shell', deny: 'No.', async: true } } }, 'a background hook gives none'],
  [{ concurrency: 0 }, 'concurrency: expected at least 1'],
] as const)('install refuses %j', async ([config, message]) => {
  await expect((await createSandbox()).install(config)).rejects.toThrow(message);
});
