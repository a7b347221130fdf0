import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller } from '../support/agent-events.ts';
import { createSandbox, executable } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';

const asyncCall = ['run', '--provider', 'claude', '--event', 'SessionEnd', '--async'];
const setUp = async (run) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', hooks: { farewell: { on: 'session-end', run } } });
  const logPath = join(sandbox.state, 'logs/async.log');
  const log = () => (sandbox.exists(logPath) ? sandbox.read(logPath) : '');
  const finished = () => waitUntil(async () => (await sandbox.agenthooks(['log'])).stdout.includes('farewell'));
  return { sandbox, agent: createCaller(sandbox), logPath, log, finished };
};

test("the call returns at once, and the worker outlives a signal to the caller's group", async () => {
  const { sandbox, agent, log, finished } = await setUp(
    'until [ -e go ]; do sleep 0.05; done; echo "late $AGENTHOOKS_WORKER."',
  );
  const script = `"$0" ${asyncCall.join(' ')} --async -- --async; kill -9 0`;
  const caller = await sandbox.run('sh', ['-c', script, executable], {
    input: agent.payload('SessionEnd'),
    detached: true,
  });
  expect(caller).toMatchObject({ stdout: '{}', signal: 'SIGKILL' });
  const { stdout: processes } = await sandbox.run('ps', ['-A', '-ww', '-o', 'args=']);
  expect(processes).toContain(`${executable} run --provider claude --event SessionEnd -- --async\n`);
  sandbox.write('go', '');
  await finished();
  expect(log()).toMatch(/^\d{4}-\S+Z \d+ event: session-end hook farewell passed\nlate \.\n$/);
});

test('an 8 MB payload arrives whole, and rests in no named file', async () => {
  const { sandbox, agent, finished } = await setUp('cat > ../event.json');
  const filler = 'é😀\u0000\\"x'.repeat(500_000);
  await agent.send('SessionEnd', { filler }, { args: ['--async'] });
  expect(
    readdirSync(join(sandbox.state, 'scratch')).filter(
      (name) => statSync(join(sandbox.state, 'scratch', name), { throwIfNoEntry: false })?.size,
    ),
  ).toEqual([]);
  await finished();
  expect(JSON.parse(sandbox.read('../event.json')).raw.filler === filler).toBe(true);
});

test('33 MiB is refused by name, and no hook runs', async () => {
  const { sandbox, agent, log } = await setUp('touch ran');
  const result = await sandbox.agenthooks(asyncCall, {
    input: agent.payload('SessionEnd', { filler: 'x'.repeat(33 * 2 ** 20) }),
  });
  expect(result).toMatchObject({ exitCode: 0, stdout: '{}', stderr: expect.stringContaining('limit of 32 MiB') });
  expect([sandbox.exists('ran'), log()]).toEqual([false, '']);
});

test.each([
  ['hunter2', 'bad handoff header'],
  ['{"version":2,"kind":"event","length":0}\n', 'bad handoff header'],
  ['{"version":1,"kind":"hunter2","length":0}\n', 'unknown worker kind'],
  ['{"version":1,"kind":"event","length":99}\nhunter2', 'announced 99 payload bytes and held 7'],
])('a worker given %j logs it and runs nothing', async (input, cause) => {
  const { sandbox, log } = await setUp('touch ran');
  await sandbox.agenthooks(asyncCall.slice(0, -1), { input, env: { AGENTHOOKS_WORKER: '1' } });
  expect(log()).toContain(cause);
  expect(log()).not.toContain('hunter2');
  expect(sandbox.exists('ran')).toBe(false);
});

test('a worker that cannot start costs one line, and the call still succeeds', async () => {
  const { sandbox, agent, log } = await setUp('true');
  const doomed = join(sandbox.base, 'doomed');
  await sandbox.run('cp', [executable, doomed]);
  // The write of a payload larger than a pipe returns only once the executable is running.
  const script = `{ cat; rm "$0"; } | "$0" ${asyncCall.join(' ')}`;
  const result = await sandbox.run('sh', ['-c', script, doomed], {
    input: agent.payload('SessionEnd', { filler: 'x'.repeat(2e6) }),
  });
  expect(result).toMatchObject({
    exitCode: 0,
    stdout: '{}',
    stderr: expect.stringMatching(/^agenthooks: async: could not start [^\n]+$/),
  });
  expect(log()).toContain('async: could not start');
});

test('the log rotates, keeping one old file', async () => {
  const { sandbox, agent, logPath, log, finished } = await setUp('echo new');
  sandbox.write(`${logPath}.1`, 'oldest');
  sandbox.write(logPath, 'x'.repeat(5 * 2 ** 20));
  await agent.send('SessionEnd', {}, { args: ['--async'] });
  await finished();
  expect(log()).toMatch(/^\d.*\nnew\n$/);
  expect(statSync(`${logPath}.1`).size).toBe(5 * 2 ** 20);
});

test('a symlink in place of the log is not followed, and does not stop the worker', async () => {
  const { sandbox, agent, logPath, finished } = await setUp('echo noise');
  sandbox.write(join(logPath, '../other'), 'untouched');
  symlinkSync('other', logPath);
  await agent.send('SessionEnd', {}, { args: ['--async'] });
  await finished();
  expect(sandbox.read(logPath)).toBe('untouched');
});
