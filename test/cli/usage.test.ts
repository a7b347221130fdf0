import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { restoreText, shieldText } from '../../src/cli/shared/text-arguments.ts';
import { createCaller } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';

test.each([
  [['instal'], 'Did you mean "install"?'],
  [['install', '--forse'], 'Unknown option `--forse`'],
  [['run'], 'missing required args'],
  [['run', 'pre_commit'], 'Did you mean "pre-commit"?'],
  [['log', '--limit', 'many'], '--limit expects a whole number'],
])('%j is bad usage', async (args, message) => {
  const result = await (await createSandbox()).agenthooks(args);
  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([
  ['on stdin', 'printf %s "$1" | agenthooks'],
  ['in a file', 'printf %s "$1" >payload; agenthooks <payload'],
  ['from the launcher', 'printf "%s.\\n" "$1" >payload; AGENTHOOKS_WARM_TICKET=none agenthooks 3<payload'],
])("a hook's payload %s, with no arguments, is a loud failure", async (_, script) => {
  const sandbox = await createSandbox();
  const result = await sandbox.run('/bin/sh', ['-c', script, 'sh', createCaller(sandbox).payload('PreToolUse')]);
  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('no hook ran') });
});

test.each([
  ['closed', { stdin: 'ignore' }],
  ['open and silent', { stdin: 'pipe' }],
  ['other text', { input: 'yes\n' }],
])('no arguments give help when stdin is %s', async (_, options) => {
  const result = await (await createSandbox()).agenthooks([], options);
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Usage:'), stderr: '' });
});

test('every built-in module loads from the code cache that the executable carries', async () => {
  const { stderr } = await (await createSandbox()).agenthooks(['--help'], { env: { NODE_DEBUG_NATIVE: 'CODE_CACHE' } });
  expect(stderr).toContain('is accepted');
  expect(stderr).not.toContain('is rejected');
});

test.each(['-v', '--version'])('%s prints the version', async (flag) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await (await createSandbox()).agenthooks([flag])).toMatchObject({
    exitCode: 0,
    stdout: `agenthooks ${version}`,
  });
});

test('with --json a failure is JSON too', async () => {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yaml', 'nonsense: 1');
  const { exitCode, stdout } = await sandbox.agenthooks(['install', '--json']);
  expect([exitCode, JSON.parse(stdout)]).toEqual([1, { error: expect.stringContaining('unknown key') }]);
});

test('values that look like numbers stay text', async () => {
  const args = ['007', '--a=1e3', '', 'true', '- a list'];
  expect(restoreText(shieldText(args))).toEqual(args);
  const sandbox = await createSandbox();
  await createCaller(sandbox, 'claude', '007').prompt();
  expect(JSON.parse((await sandbox.agenthooks(['log', '--session', '007', '--json'])).stdout)).toHaveLength(1);
});

test('log --follow prints firings as they happen', async () => {
  const sandbox = await createSandbox();
  const agent = createCaller(sandbox);
  await agent.start();
  let output = '';
  const follower = sandbox.agenthooks(['log', '--follow', '--verbose']);
  follower.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await waitUntil(() => output.includes('session-start'));
  await agent.prompt();
  await waitUntil(() => output.includes('prompt'));
  follower.kill();
  expect((await follower).stdout.split('\n')).toHaveLength(2);
});

test.each([[[]], [['install']], [['session']]])('%j --help gives examples', async (command) => {
  const { exitCode, stdout } = await (await createSandbox()).agenthooks([...command, '--help']);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Examples:\n {2}agenthooks /)]);
});

test.each([[[]], [['session']]])('the help of each command in %j starts with what it does', async (group) => {
  const sandbox = await createSandbox();
  const help = async (...words) => (await sandbox.agenthooks([...group, ...words, '--help'])).stdout;
  const overview = await help();
  expect(overview).toMatch(/^[A-Z].+\n\nUsage:/);
  const lines = /Commands:\n(.*?)\n\n/s.exec(overview)?.[1]?.split('\n') ?? [];
  expect(lines.length).toBeGreaterThan(2);
  for (const line of lines) {
    const [usage = '', description] = line.trim().split(/ {2,}/);
    expect((await help(usage.split(' ')[0])).split('\n')[0]).toBe(description);
  }
});

/** Each subcommand with its arguments, and the options that it has besides --json, --session and --help. */
const subcommands: Record<string, Record<string, string[]>> = {
  job: {
    'start [options] -- <command>': ['--label'],
    list: ['--all', '--limit'],
    'output <job-id>': ['--wait', '--timeout-ms', '--filter', '--offset'],
    'wait [...job-ids]': ['--timeout-ms'],
    'kill <job-id>': ['--reason'],
    'ack <job-id>': [],
  },
  relay: {
    'send <text> [options]': ['--image', '--key', '--no-direct', '--no-fallback', '--wait-ms', '--dry-run'],
    'status [message-id]': [],
    'retry <message-id>': ['--wait-ms'],
  },
  outbox: {
    list: ['--all'],
    'claim [message-id]': [],
    'sent <message-id>': ['--token'],
    'failed <message-id>': ['--token', '--reason'],
  },
  session: { list: ['--all'], status: [], close: [] },
};

test.each(Object.entries(subcommands))('each subcommand of %s has help of its own', async (group, usages) => {
  const sandbox = await createSandbox();
  const overview = await sandbox.agenthooks([group, '--help']);
  const listed = /Commands:\n(.*?)\n\n/s.exec(overview.stdout)?.[1]?.match(/(?<=^ {2})\w+/gm) ?? [];
  expect(listed).toEqual(Object.keys(usages).map((usage) => usage.split(' ')[0]));
  for (const [index, [usage, options]] of Object.entries(usages).entries()) {
    const { exitCode, stdout } = await sandbox.agenthooks([group, String(listed[index]), '--help']);
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining(`$ agenthooks ${group} ${usage}\n`)]);
    expect(stdout.match(/(?<=^ {2}(-h, )?)--[\w-]+/gm)).toEqual(['--json', '--session', ...options, '--help']);
    expect(stdout).toContain(`Examples:\n  agenthooks ${group} ${listed[index]}`);
  }
});

test.each([
  [['job'], 'job expects one of start, list, output, wait, kill or ack, and got none. See `agenthooks job --help`.'],
  [['relay', 'retry'], 'relay retry expects one message id, and got 0. See `agenthooks relay retry --help`.'],
  [['relay', 'status', '--no-direct'], 'relay status does not take --no-direct. --no-direct is for relay send.'],
  [['outbox', 'list', '--forse'], 'Unknown option `--forse`. See `agenthooks outbox list --help`.'],
])('%j points to the right help', async (args, message) => {
  const result = await (await createSandbox()).agenthooks(args);
  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([[['--json', 'job', 'list']], [['job', '--json', 'list']], [['job', '--limit', '3', 'list', '--json']]])(
  'options may come before a subcommand: %j',
  async (args) => {
    expect(await (await createSandbox()).agenthooks(args)).toMatchObject({ exitCode: 0, stdout: '[]' });
  },
);
