import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../../dispatch/support.ts';
import { createSandbox } from '../../support/sandbox.ts';

/** Answers with whatever `.git/answer` holds. */
const canned = { command: 'sh', fixedArgs: ['-c', 'cat "$ANSWER_FILE"'] };

async function setUp(hooks, agents = {}) {
  const sandbox = await createDispatchSandbox({ canned, ...agents }, hooks);
  sandbox.env.ANSWER_FILE = sandbox.path('.git/answer');
  const commit = async (files, answer = 'PASS') => {
    sandbox.write('.git/answer', answer);
    for (const [name, content] of Object.entries(files)) sandbox.write(name, content);
    await sandbox.git('add', '-A');
    await sandbox.git('commit', '-q', '-m', 'Change');
    return sandbox.git('rev-parse', 'HEAD');
  };
  return { ...sandbox, commit };
}

const review = { on: 'post-commit', agent: 'canned', prompt: 'Review {commit} on {branch}.' };

test('a commit dispatches a read-only agent that is given the id and the diff, and PASS is a success', async () => {
  const sandbox = await setUp({ review });
  await sandbox.git('switch', '-qc', "it's-$&-{commit}");
  const commit = await sandbox.commit({ 'a.ts': 'added line\n' }, '**PASS**\n');
  const { status, hook, details } = await sandbox.waitForJob('agent-1');
  expect([status, hook, details.readOnly]).toEqual(['done', 'review', true]);
  expect(details.prompt).toBe(`Review ${commit} on it's-$&-{commit}.`);
  expect(details.resolvedPrompt).toMatch(
    new RegExp(`read-only.*The commit is ${commit}.*\\+added line\n.*one JSON object`, 's'),
  );
});

test.each([
  ['a finding', 'PASS, except that a.ts leaks a handle.', 'the agent reported a finding', 1],
  ['silence', '', 'the agent gave no answer', 0],
])('%s is a failure, and only a finding waits for the next session', async (_, answer, reason, count) => {
  const sandbox = await setUp({ review });
  await sandbox.commit({ 'a.ts': '' }, answer);
  expect(await sandbox.waitForJob('agent-1')).toMatchObject({ status: 'failed', reason, exitCode: 0 });
  const waiting = JSON.parse((await sandbox.agenthooks(['outbox', 'list', '--json'])).stdout);
  expect(waiting.map(({ envelope }) => envelope)).toEqual(Array(count).fill(expect.stringContaining(answer)));
});

test('a lockfile is left out and named, and a file filter keeps the diff to its files', async () => {
  const sandbox = await setUp({ review, narrow: { ...review, files: '*.ts', prompt: 'Check {files}.' } });
  await sandbox.commit({ 'a.lock': 'é locked\n'.repeat(100_000), 'z [1].ts': 'the change\n' });
  const [whole, narrow] = [await sandbox.waitForJob('agent-1'), await sandbox.waitForJob('agent-2')];
  expect([whole.status, narrow.status]).toEqual(['done', 'done']);
  expect(whole.details.resolvedPrompt).toMatch(/Left out \(lockfile\): a\.lock.*\+the change/s);
  expect(narrow.details.resolvedPrompt).toMatch(/Check "z \[1\]\.ts"\..*\+the change/s);
  expect(narrow.details.resolvedPrompt).not.toMatch(/locked|Left out/);
});

test("dispatch's options work on a hook, and dir runs the agent in each directory", async () => {
  const options = {
    context: 'guide.md',
    output: 'reviews/{commit}.md',
    resume: 'thread',
    env: { WORD: 'hello' },
    group: 'g',
  };
  const sandbox = await setUp(
    { review: { ...review, ...options, agent: 'where', dir: 'packages/*' } },
    { where: { command: 'sh', fixedArgs: ['-c', 'echo "$WORD $AGENTHOOKS_GROUP $(basename "$PWD")"'] } },
  );
  const commit = await sandbox.commit({ 'guide.md': 'House rules', 'packages/a/x': '', 'packages/b/x': '' });
  const { details } = await sandbox.waitForJob('agent-1');
  for (const name of ['a', 'b'])
    expect(sandbox.read(`packages/${name}/reviews/${commit}.md`)).toBe(`hello g ${name}\n`);
  expect(details.resolvedPrompt).toContain('House rules');
  expect(details.warnings.join()).toContain('cannot resume');
  expect(sandbox.listRuns()).toEqual([]);
});

test("a dispatched agent's commit runs the gates and dispatches nothing, and a read-only one runs no gate", async () => {
  const committer = { command: 'sh', fixedArgs: ['-c', 'git commit -q --allow-empty -m Inner 2>/dev/null; echo PASS'] };
  const gate = { on: 'pre-commit', run: 'echo ran >>.git/gate' };
  const sandbox = await setUp({ gate, review: { ...review, agent: 'committer', readOnly: false } }, { committer });
  await sandbox.commit({ 'a.ts': '' });
  expect((await sandbox.waitForJob('agent-1')).status).toBe('done');
  expect((await sandbox.agenthooks(['log'])).stdout).toContain('review skipped inside a dispatched agent');
  await sandbox.dispatch(['committer', 'x', '--read-only']);
  expect(await sandbox.git('log', '-3', '--format=%s')).toBe('Inner\nInner\nChange');
  expect(sandbox.read('.git/gate')).toBe('ran\nran\n');
  expect(await sandbox.listJobs()).toHaveLength(2);
});

test('a hook runs the approved agent, whatever the file says now', async () => {
  const sandbox = await setUp({ review });
  const edited = sandbox.read('agenthooks.yaml').replace('cat ', 'touch hijacked; cat ');
  await sandbox.commit({ 'agenthooks.yaml': edited });
  expect((await sandbox.waitForJob('agent-1')).status).toBe('done');
  expect(sandbox.exists('hijacked')).toBe(false);
});

test('an agent event dispatches without waiting, and the timeout ends the agent', async () => {
  const slow = { command: 'sh', fixedArgs: ['-c', 'sleep 600'] };
  const sandbox = await setUp({ audit: { on: 'stop', agent: 'slow', prompt: 'Audit.', timeout: '300ms' } }, { slow });
  const input = JSON.stringify({ session_id: 's', cwd: sandbox.root, hook_event_name: 'Stop' });
  expect((await sandbox.agenthooks(['run', '--provider', 'claude'], { input })).stdout).toBe('{}');
  const { stdout } = await sandbox.agenthooks(['job', 'wait', 'agent-1', '--session', 's', '--json']);
  expect(JSON.parse(stdout).jobs).toMatchObject([{ status: 'failed', reason: 'timed out' }]);
});

test('run by hand, the hook is waited for and a finding fails the run', async () => {
  const sandbox = await setUp({ review });
  sandbox.write('.git/answer', 'A handle leaks.');
  const { stdout, exitCode } = await sandbox.agenthooks(['run', 'post-commit']);
  expect(exitCode).toBe(1);
  expect(stdout).toContain('A handle leaks.');
});

test.each([
  [{ agent: 'codex' }, /hooks.h.agent: needs "prompt"/],
  [{ agent: 'codx', prompt: 'x' }, /hooks.h.agent: unknown agent "codx"/],
  [{ run: 'true', model: 'm' }, /hooks.h.model: applies to "agent" only/],
  [{ run: 'true', output: 'a.md' }, /:\d+: hooks.h.output: expected one of text, json/],
  [{ run: 'true', resume: 'id' }, /hooks.h.resume: expected true or false/],
  [{ agent: 'codex', prompt: 'x', sandbox: true, container: 'i' }, /exclude each other/],
  [{ agent: 'codex', prompt: 'x', env: { HOME: '/' } }, /hooks.h.env.HOME: agenthooks sets this/],
])('%j is a configuration error', async (hook, message) => {
  const sandbox = await createSandbox();
  await expect(sandbox.install({ hooks: { h: { on: 'post-commit', ...hook } } })).rejects.toThrow(message);
});
