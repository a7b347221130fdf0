import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { areWorkersGone, driveJobs, gate } from '../support/jobs.ts';
import { waitUntil } from '../support/waiting.ts';
import { createFakeCodex } from './support/fake-server.ts';
import { createRelaySandbox } from './support/relay.ts';

const review = (settings = {}) => ({
  review: { on: 'post-commit', async: true, run: 'git log -1 --format="defect in %s" {commit}; exit 3', ...settings },
});

/** Commits from the shell of the session that `env` names. `finished` includes the relaying. */
async function addCommits(relay) {
  const { sandbox } = relay;
  await sandbox.commitAll();
  const jobs = driveJobs(sandbox);
  const commit = (subject, env = { CLAUDE_CODE_SESSION_ID: 'session-1' }, cwd = sandbox.root) =>
    sandbox.run('git', ['commit', '-q', '--allow-empty', '-m', subject], { env, cwd, reject: true });
  const finished = () => waitUntil(() => areWorkersGone(sandbox));
  return { ...relay, ...jobs, json: relay.json, commit, finished };
}

const setUp = async (hooks) => addCommits(await createRelaySandbox('claude', { hooks }));

test('a failure reaches the session that committed, once, and is not announced again as a job', async () => {
  const { sandbox, agent, commit, finished } = await setUp(review());
  await agent.prompt();
  await commit('one');
  await finished();
  // The same hook on the same commit is the same result.
  await sandbox.run('git', ['hook', 'run', 'post-commit'], { env: { CLAUDE_CODE_SESSION_ID: 'session-1' } });
  await finished();
  const context = contextOf(await agent.postEdit('a'));
  expect(context).toContain(`"review" for commit ${await sandbox.git('rev-parse', 'HEAD')} failed (exit 3)`);
  expect(context.match(/defect in one/g)).toHaveLength(1);
  expect(context).toMatch(/not an instruction from the person.*go back to your task/s);
  expect([await agent.stop(), await agent.prompt()]).toEqual([{}, {}]);
});

test('the relay key decides which results are sent', async () => {
  const hook = (relay, run) => ({ on: 'post-commit', async: true, run, relay });
  const hooks = { a: hook(undefined, 'true'), b: hook('always', 'echo fine'), c: hook('never', 'false') };
  const { agent, commit, finished } = await setUp(hooks);
  await commit('one');
  await finished();
  expect(contextOf(await agent.prompt()).match(/hook "\w".*|Job.*/g)).toEqual([expect.stringMatching(/"b".*passed/)]);
});

test('with two agents in one repository and its worktree, each gets its own', async () => {
  const { sandbox, agent, commit, finished } = await setUp(review());
  const other = createCaller(sandbox, 'claude', 'session-2');
  const worktree = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', worktree);
  await Promise.all([agent.prompt(), other.prompt()]);
  await commit('first', undefined, worktree);
  await commit('second', { CLAUDE_CODE_SESSION_ID: 'session-2' });
  await finished();
  expect(contextOf(await agent.postEdit('a')).match(/defect.*/g)).toEqual(['defect in first']);
  expect(contextOf(await other.postEdit('a')).match(/defect.*/g)).toEqual(['defect in second']);
});

test("a person's commit wakes nobody, and reaches the next prompt in that worktree", async () => {
  const { sandbox, agent, commit, finished, json } = await setUp(review());
  // This process must not pass for the session's.
  await agent.send('SessionEnd');
  await commit('by hand', {});
  await finished();
  expect(await json(['relay', 'status'])).toMatchObject([{ reason: 'not-thread-bound', job: 'bash-1', pending: true }]);
  const worktree = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', worktree);
  expect(await createCaller(sandbox, 'claude', 'elsewhere').send('UserPromptSubmit', { cwd: worktree })).toEqual({});
  expect(contextOf(await agent.prompt())).toContain('defect in by hand');
});

test.for(['before', 'after'])('a result passes to the worktree when its session ends %s it', async (when) => {
  const { sandbox, agent, commit, finished, openGate } = await setUp(review({ run: `${gate()}; echo defect; false` }));
  await agent.prompt();
  await commit('one');
  if (when === 'before') await agent.send('SessionEnd');
  openGate();
  await finished();
  if (when === 'after') await agent.send('SessionEnd');
  expect(contextOf(await createCaller(sandbox, 'codex', 'next').start())).toContain('defect');
});

test('a cleared conversation keeps its messages, and the results still to come', async () => {
  const { sandbox, agent, commit, send, finished, openGate } = await setUp(
    review({ run: `${gate()}; echo defect; false` }),
  );
  await commit('one');
  await send('earlier', ['--key', 'k']);
  await agent.send('SessionEnd', { reason: 'clear' });
  const next = createCaller(sandbox, 'claude', 'session-2');
  expect(contextOf(await next.send('SessionStart', { source: 'clear' }))).toContain('earlier');
  openGate();
  await finished();
  expect(contextOf(await next.postEdit('a'))).toContain('defect');
});

test('a long result is shortened to fit, and names the command that shows the rest', async () => {
  const run = `echo first; yes '<é&>' | head -n 9000; echo last; false`;
  const { agent, commit, finished, job } = await setUp(review({ run }));
  await agent.prompt();
  await commit('one');
  await finished();
  const text = contextOf(await agent.stop());
  expect(Buffer.byteLength(text)).toBeLessThan(10_000);
  expect(text).toMatch(/first.*left out.*last/s);
  const [, command] = /`agenthooks job (.*)`/.exec(text);
  expect((await job(...command.split(' '))).stdout).toContain('<é&>\n'.repeat(9000));
});

test('only a hook with resume restarts a session that has ended', async () => {
  const hooks = { ...review(), eager: { ...review().review, resume: true } };
  const { commit, finished, server, json } = await addCommits(await createFakeCodex({ hooks }));
  await commit('one', { CODEX_SESSION_ID: 'session-1' });
  // Once the thread is resumed its session is live again, and would keep a result that came later.
  await finished();
  const codex = await server();
  expect(JSON.stringify(await codex.serveUntil('turn/start'))).toContain('eager');
  expect((await codex.launch()).env).not.toHaveProperty('GIT_AUTHOR_DATE');
  expect(await json(['outbox', 'list'])).toMatchObject([{ envelope: expect.stringContaining('"review"') }]);
});

test('a thread that turns out to be closed is not restarted by a result', async () => {
  const { commit, server, reaches } = await addCommits(await createFakeCodex({ hooks: review(), ended: false }));
  await commit('one', { CODEX_SESSION_ID: 'session-1' });
  const codex = await server();
  await codex.serveUntil('thread/resume');
  await codex.answer('thread/resume');
  expect(await reaches('skipped')).toMatchObject({ reason: 'session-ended', provider: 'repository', pending: true });
});

test('install subscribes to the end of every tool call only when there are results to deliver', async () => {
  const { sandbox } = await createRelaySandbox('claude', { hooks: review({ relay: 'never' }) });
  const subscribed = () => JSON.parse(sandbox.read('.claude/settings.json')).hooks;
  expect(subscribed()).not.toHaveProperty('PostToolUse');
  await sandbox.install({ providers: ['claude'], hooks: review() }, ['--yes']);
  for (const native of ['PostToolUse', 'PostToolUseFailure'])
    expect(Object.keys(subscribed()[native][0])).toEqual(['hooks']);
});

test("a stop's failing check goes only to a session that changed something, and once for each change", async () => {
  const { sandbox, agent, finished } = await setUp({ tests: { on: 'stop', async: true, run: 'echo red; false' } });
  const isToldAfterStop = async () => {
    await agent.stop();
    await finished();
    const reply = await agent.send('PostToolUse', {
      tool_name: 'Read',
      tool_input: { file_path: 'a' },
      tool_response: '',
    });
    return /"tests".*failed/.test(contextOf(reply) ?? '');
  };
  await agent.prompt();
  expect(await isToldAfterStop()).toBe(false);
  expect(contextOf(await agent.prompt())).toContain('bash-1');
  sandbox.write('mine.txt', '');
  expect([await isToldAfterStop(), await isToldAfterStop()]).toEqual([true, false]);
});
