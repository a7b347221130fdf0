import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';
import { createDispatchSandbox, eventually, reportingAgent, withDispatch } from '../support.ts';

const hostile = `- $(touch pwned) \`touch pwned\` "; touch pwned #\n'é😀' {files}`;

test('arguments go in the order fixed, directory, model, output, prompt, with no shell', async () => {
  const flags = { dirFlag: '-C', modelFlag: '-m', outputFlag: '-o', promptMode: 'flag', promptFlag: '--say' };
  const sandbox = await createDispatchSandbox({ full: { ...reportingAgent, ...flags } });
  const { args, cwd } = await sandbox.report(['full', hostile, '--model', '007', '--output', 'out.txt']);
  expect(args).toEqual(['-C', sandbox.root, '-m', '007', '-o', sandbox.path('out.txt'), '--say', hostile]);
  expect(cwd).toBe(sandbox.root);
  expect(sandbox.exists('pwned')).toBe(false);
});

test('the prompt is the last argument by default, and stdin mode writes it and closes', async () => {
  const sandbox = await createDispatchSandbox({ piped: { ...reportingAgent, promptMode: 'stdin' } });
  expect(await sandbox.report(['reporter', '1e3'])).toMatchObject({ args: ['1e3'], stdin: '' });
  expect(await sandbox.report(['piped', '-'], { input: hostile })).toMatchObject({ args: [], stdin: hostile });
  expect(await sandbox.report(['reporter', '--', '--help'])).toMatchObject({ args: ['--help'] });
});

test('a budget picks the budget model, and an explicit model beats it', async () => {
  const sandbox = await createDispatchSandbox({
    tiers: { ...reportingAgent, modelFlag: '-m', model: 'usual', budgetModel: 'cheap' },
  });
  const modelOf = async (...flags) => (await sandbox.report(['tiers', 'x', ...flags])).args[1];
  expect([await modelOf(), await modelOf('--budget'), await modelOf('--budget', '--model', 'big')]).toEqual([
    'usual',
    'cheap',
    'big',
  ]);
});

test('options that a custom agent cannot honour are warnings, kept on the job', async () => {
  const sandbox = await createDispatchSandbox();
  const { stderr, exitCode } = await sandbox.dispatch([
    'script',
    'true',
    '--read-only',
    '--model',
    'm',
    '--resume',
    'r',
  ]);
  expect(exitCode).toBe(0);
  const [{ details }] = await sandbox.listJobs();
  expect(details.warnings.join('\n')).toMatch(/read-only is not enforced.*"modelFlag".*cannot resume/s);
  for (const warning of details.warnings) expect(stderr.split(warning)).toHaveLength(2);
});

test('the foreground shows output, the agent log and what changed, and fails with the agent', async () => {
  const sandbox = await createDispatchSandbox();
  const script = 'echo out; echo err >&2; echo logged >>"$AGENTHOOKS_AGENT_LOG"; touch made.txt; exit 3';
  const { stdout, stderr, exitCode } = await sandbox.dispatch(['script', script]);
  expect(stdout.split('\n').sort()).toEqual(['err', 'logged', 'out']);
  expect(stderr).toMatch(/made\.txt.*agent-1 failed: exit 3/s);
  expect(exitCode).toBe(1);
});

test('a background dispatch prints its id alone, and keeps the prompt as it was resolved', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('notes.md', 'first ``` version');
  const { stdout } = await sandbox.dispatch(['reporter', 'Sum up.', '--context', 'notes.md', '--background']);
  sandbox.write('notes.md', 'second version');
  expect(stdout).toBe('agent-1');
  const { details, status, label } = await sandbox.waitForJob(stdout);
  expect([status, label, details.prompt]).toEqual(['done', 'reporter: Sum up.', 'Sum up.']);
  expect(details.resolvedPrompt).toContain('````\nfirst ``` version\n````\n\nSum up.');
  expect(JSON.parse(details.answer).args).toEqual([details.resolvedPrompt]);
});

test('Ctrl-C in the foreground kills the job', async () => {
  const sandbox = await createDispatchSandbox();
  const running = sandbox.dispatch(['script', 'touch started; sleep 600']);
  await eventually(() => expect(sandbox.exists('started')).toBe(true));
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(1);
  expect(await sandbox.listJobs()).toMatchObject([{ status: 'killed', settled: true }]);
  expect(sandbox.listRuns()).toEqual([]);
});

test('a relative command starts at the worktree root, wherever the dispatch is typed', async () => {
  const sandbox = await createDispatchSandbox({ local: { command: './tools/agent' } });
  sandbox.write('tools/agent', '#!/bin/sh\npwd\n', 0o755);
  expect((await sandbox.dispatch(['local', 'x'], { cwd: sandbox.path('tools') })).stdout).toBe(sandbox.root);
});

test.each([
  [
    { command: 'x', promptMode: 'pipe' },
    /agenthooks.yaml:\d+: agents.mine.promptMode: expected one of arg, flag, stdin/,
  ],
  [{ command: 'x', promptMode: 'flag' }, /"flag" needs "promptFlag"/],
  [{ model: 'x' }, /agents.mine: a custom agent needs "command"/],
])('%j is a configuration error', async (mine, message) => {
  const sandbox = await createSandbox();
  await expect(sandbox.install({ agents: { mine } })).rejects.toThrow(message);
});

test('an unapproved file can define a new name, but cannot change a familiar one', async () => {
  const sandbox = withDispatch(await createSandbox());
  const echo = (word) => ({ command: 'echo', fixedArgs: [word] });
  sandbox.write(
    join(sandbox.home, '.config/agenthooks/config.yaml'),
    JSON.stringify({ agents: { mine: echo('user') } }),
  );
  sandbox.write(join(sandbox.home, 'bin/codex'), '#!/bin/sh\necho genuine\n', 0o755);
  sandbox.env.PATH += `:${sandbox.home}/bin`;
  const agents = { fresh: echo('fresh'), mine: echo('stranger'), codex: echo('stranger') };
  sandbox.write('agenthooks.yaml', JSON.stringify({ agents }));
  expect((await sandbox.dispatch(['fresh', 'x'])).stdout).toBe('fresh x');
  expect((await sandbox.dispatch(['mine', 'x'])).stdout).toBe('user x');
  const { stdout, stderr } = await sandbox.dispatch(['codex', 'x']);
  expect(stdout).toBe('genuine');
  expect(stderr).toContain('the change to agents.codex is ignored until you run `agenthooks install`');
});

test('install shows what each new agent runs', async () => {
  const sandbox = await createSandbox();
  const { stdout } = await sandbox.install({ agents: { mine: { command: 'aider', fixedArgs: ['--yes'] } } });
  expect(stdout).toMatch(/agents\.mine.*aider.*--yes/);
});
