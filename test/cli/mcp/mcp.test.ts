import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createJobSandbox, gate } from '../../support/jobs.ts';
import { executable } from '../../support/sandbox.ts';

async function connect(env = {}) {
  const jobs = await createJobSandbox({});
  const { sandbox } = jobs;
  const client = new Client({ name: 'test', version: '0' });
  // The SDK's transport would add some of the test's own variables.
  const variables = Object.entries({ ...sandbox.env, ...env }).map((entry) => entry.join('='));
  const args = ['-i', ...variables, executable, 'mcp'];
  await client.connect(new StdioClientTransport({ command: '/usr/bin/env', args, cwd: sandbox.root }));
  onTestFinished(() => client.close());
  const call = async (name, input, { _meta = undefined, signal = undefined } = {}) => {
    const result = await client.callTool({ name, arguments: input, _meta }, undefined, { signal });
    return { text: result.content[0].text, fields: result.structuredContent, isError: result.isError };
  };
  return { ...jobs, client, call };
}

test('lists its tools, of which only the readers are read-only', async () => {
  const { tools } = await (await connect()).client.listTools();
  expect(
    tools.map(({ name, annotations, inputSchema }) => [name, annotations.readOnlyHint, inputSchema.required]),
  ).toEqual([
    ['job_start', false, ['command']],
    ['job_output', true, ['job_id']],
    ['job_kill', false, ['job_id']],
    ['findings_list', true, undefined],
    ['findings_show', true, ['id']],
    ['findings_dismiss', false, ['id', 'reason']],
    ['findings_reopen', false, ['id']],
  ]);
});

test('starts, reads and kills jobs', async () => {
  const { sandbox, call, settled } = await connect();
  sandbox.write('sub/file', 'content');
  const { text: job_id } = await call('job_start', { command: 'cat file; exit 2', cwd: 'sub' });
  expect(await call('job_output', { job_id, wait: true })).toMatchObject({
    text: 'content\n[evidence: exit 2; no files changed]\n[status: failed]',
    fields: { status: 'failed', exitCode: 2, durationMs: expect.any(Number) },
  });
  const { text: slow } = await call('job_start', { command: gate(), label: 'slow' });
  expect((await call('job_kill', { job_id: slow, reason: 'enough' })).text).toBe('[status: killed]');
  expect(await settled(slow)).toMatchObject({ label: 'slow', reason: 'enough' });
});

test("lists, shows, dismisses and reopens the findings of the session's worktree, and the person is told", async () => {
  const { sandbox, call, settled } = await connect();
  const finding = { severity: 'high', title: 'A leak', file: 'a.ts', line: 1, detail: 'Nothing closes it.' };
  const critic = { command: 'sh', fixedArgs: ['-c', 'echo "$0"', JSON.stringify({ findings: [finding] })] };
  const review = { on: 'post-commit', agent: 'critic', prompt: 'Review.' };
  await sandbox.install({ providers: ['claude'], agents: { critic }, hooks: { review } });
  await sandbox.commitAll();
  const cwd = `${sandbox.base}/linked`;
  await sandbox.git('worktree', 'add', '-q', cwd);
  sandbox.write(`${cwd}/a.ts`, 'open();\n');
  await sandbox.run('sh', ['-c', 'git add a.ts && git commit -qm Open'], { cwd });
  await settled('agent-1');
  expect((await call('findings_list', {})).fields.findings).toEqual([]);
  await call('findings_dismiss', { id: 'f-1', reason: 'It is closed at exit.' });
  const { stderr } = await sandbox.run('git', ['commit', '-q', '--amend', '-m', 'Reworded'], { cwd });
  expect(stderr).toContain('It is closed at exit.');
  await call('findings_reopen', { id: 'f-1' });
  await createCaller(sandbox).send('SessionStart', { cwd }, { cwd });
  const ask = (name, input) => call(name, input, { _meta: { sessionId: 'session-1' } });
  expect((await ask('findings_list', {})).fields.findings).toMatchObject([{ id: 'f-1', status: 'open', line: 1 }]);
  expect((await ask('findings_show', { id: 'f-1' })).text).toContain('Nothing closes it.');
  for (const input of [{ id: 'f-1' }, { id: 'f-1', reason: ' ' }, { id: 'f-9', reason: 'No.' }])
    expect((await call('findings_dismiss', input)).isError).toBe(true);
  const { fields } = await ask('findings_dismiss', { id: 'f-1', reason: 'The caller closes it.' });
  expect(fields).toMatchObject({ status: 'dismissed', dismissedBy: 'claude:session-1' });
  expect((await ask('findings_reopen', { id: 'f-1' })).fields.status).toBe('open');
});

test('answers to the legacy names', async () => {
  const { call, start, printed } = await connect();
  expect((await call('wait', {})).text).toBe('Nothing to wait for.');
  const job_id = await start(`echo a; echo b; ${gate()}`, '--label', 'letters');
  await printed(job_id, 'b');
  expect((await call('wait', { timeout_seconds: 0.05 })).text).toBe('[bash-1 (letters)] running\na\nb');
  expect((await call('bash_output', { job_id, filter: 'b' })).text).toBe('[bash-1] running\nb');
  expect((await call('job_output', { job_id })).text).toBe('(no new output)\n[status: running]');
  expect((await call('kill_shell', { job_id })).text).toBe('[status: killed]');
  expect((await call('wait', { job_ids: [job_id, 'x'] })).text).toMatch(
    /^\[bash-1 \(letters\)\] killed\n.*unknown job "x"/s,
  );
});

test('a bad or cancelled call leaves the cursor where it was', async () => {
  const { client, call, start, printed, openGate, settled } = await connect();
  const job_id = await start(`echo kept; ${gate()}`);
  await printed(job_id, 'kept');
  for (const input of [
    { job_id: '' },
    { job_id: 1 },
    { filter: '[' },
    { timeout_ms: 0 },
    { offset: -1 },
    { offset: 0.5 },
  ]) {
    expect((await call('job_output', { job_id, wait: true, ...input })).isError, JSON.stringify(input)).toBe(true);
  }
  const controller = new AbortController();
  const cancelled = call('job_output', { job_id, wait: true }, { signal: controller.signal });
  await client.ping();
  controller.abort();
  await expect(cancelled).rejects.toThrow();
  await client.ping();
  openGate();
  await settled(job_id);
  expect((await call('job_output', { job_id })).text).toMatch(/^kept\n/);
  await expect(call('job_restart', {})).rejects.toThrow('unknown tool');
});

test("each call's metadata picks its session", async () => {
  const { sandbox, call, logOf } = await connect();
  for (const id of ['first', 'second']) await createCaller(sandbox, 'codex', id).start();
  const as = (sessionId) => ({ _meta: { sessionId, threadId: 'a-subagent' } });
  const { text: job_id } = await call('job_start', { command: 'echo $CODEX_SESSION_ID' }, as('first'));
  expect(await logOf(job_id)).toBe('first\n');
  expect((await call('job_output', { job_id }, as('second'))).text).toBe('unknown job "bash-1".');
  expect((await call('job_output', { job_id }, as('first'))).text).toMatch(/^first\n/);
});

test('follows its agent to the conversation that replaced a cleared one', async () => {
  const { sandbox, call, settled } = await connect({ CLAUDE_CODE_SESSION_ID: 'before' });
  const [before, after] = ['before', 'after'].map((id) => createCaller(sandbox, 'claude', id));
  await before.start();
  const { text: job_id } = await call('job_start', { command: 'echo hello' });
  await before.send('SessionEnd', { reason: 'clear' });
  await after.send('SessionStart', { source: 'clear' });
  expect((await settled(job_id)).session).toBe('claude:after');
  expect((await call('job_output', { job_id })).text).toMatch(/^hello\n/);
});

test('answers what it was asked, and exits when stdin closes', async () => {
  const { sandbox } = await createJobSandbox();
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  const { stdout, exitCode } = await sandbox.agenthooks(['mcp'], { input });
  expect([exitCode, JSON.parse(stdout).result.tools.length]).toEqual([0, 7]);
});
