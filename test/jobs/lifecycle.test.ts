import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createJobSandbox, gate } from '../support/jobs.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';

test('prints the id alone, and the job can be read at once', async () => {
  const { start, job, openGate } = await createJobSandbox();
  expect(await start(`${gate()}; echo out; echo err >&2; echo again`)).toBe('bash-1');
  expect((await job('output', 'bash-1')).stdout).toBe('(no new output)\n[status: running]');
  openGate();
  expect((await job('output', 'bash-1', '--wait')).stdout).toBe(
    'out\nerr\nagain\n[evidence: exit 0; no files changed]\n[status: done]',
  );
});

test('a job fails by its exit code, by a signal, or when it cannot start', async () => {
  const { start, job, settled } = await createJobSandbox();
  expect(await settled(await start('exit 3'))).toMatchObject({ status: 'failed', exitCode: 3 });
  expect(await settled(await start('kill -9 $$'))).toMatchObject({ status: 'failed', reason: 'killed by SIGKILL' });
  const missing = await settled((await job('start', '--', 'no-such-program', 'x')).stdout);
  expect(missing).toMatchObject({ status: 'failed', reason: expect.stringMatching(/could not start.*ENOENT/) });
});

test('several words reach the program as they are', async () => {
  const { job, logOf } = await createJobSandbox();
  const words = ['007', '$(id)', 'a b', '--json', '--help', '', '- x', '--x=1e3'];
  const { stdout: id } = await job('start', '--', 'printf', '<%s>', ...words);
  expect(await logOf(id)).toBe(words.map((word) => `<${word}>`).join(''));
});

test('thirty simultaneous starts give thirty ids', async () => {
  const { start, json } = await createJobSandbox();
  const ids = await Promise.all(Array.from({ length: 30 }, (_, index) => start(`echo ${index}`)));
  expect(new Set(ids).size).toBe(30);
  const { jobs } = await json('wait', ...ids);
  expect(jobs.map(({ output, status }) => `${output} ${status}`)).toEqual(ids.map((_, index) => `${index} done`));
});

test('kill answers at once, and SIGKILL follows for a group that ignores SIGTERM', async () => {
  const { sandbox, start, job, printed, settled } = await createJobSandbox();
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'jobGraceMs=300';
  const id = await start(`trap '' TERM; sleep 600 & echo "child $!"; wait`);
  const [, child] = await printed(id, /child (\d+)/);
  expect((await job('kill', id, '--reason', 'not needed')).stdout).toBe('[status: killed]');
  expect(await settled(id)).toMatchObject({ status: 'killed', reason: 'not needed' });
  await waitUntil(() => !isRunning(child));
});

test('a killed job may clean up, and its status stays though it exits 0', async () => {
  const { start, job, printed, logOf, find } = await createJobSandbox();
  const id = await start(`trap 'echo cleaned; exit 0' TERM; echo ready; ${gate()}`);
  await printed(id, 'ready');
  await job('kill', id);
  expect(await logOf(id)).toContain('cleaned');
  expect((await find(id)).status).toBe('killed');
});

test('killing a finished job reports its real status', async () => {
  const { finish, job } = await createJobSandbox();
  expect(await job('kill', await finish('true'))).toMatchObject({ exitCode: 0, stdout: '[status: done]' });
});

test('what a job leaves running is gone when it settles', async () => {
  const { start, logOf } = await createJobSandbox();
  expect(isRunning(await logOf(await start('sleep 600 & echo $!')))).toBe(false);
});

test('a SIGKILLed worker leaves no process even before anyone looks, and the job is interrupted', async () => {
  const { start, printed, find, job } = await createJobSandbox();
  const id = await start('sleep 600 & echo "pids $$ $!"; wait');
  const [, ...pids] = await printed(id, /pids (\d+) (\d+)/);
  process.kill((await find(id)).workerPid, 'SIGKILL');
  await waitUntil(() => !pids.some(isRunning));
  expect((await job('output', id)).stdout).toMatch(/changes unknown\]\n\[status: interrupted\]$/);
});

test('whoever notices stops a group that has lost its watchdog too', async () => {
  const { start, printed, find, settled } = await createJobSandbox();
  const id = await start('sleep 600 & echo "pids $$ $!"; wait');
  const [, ...pids] = await printed(id, /pids (\d+) (\d+)/);
  const { workerPid } = await find(id);
  const watchdog = execFileSync('pgrep', ['-P', String(workerPid), '-f', 'agenthooks-watchdog']);
  for (const pid of [Number(watchdog), workerPid]) process.kill(pid, 'SIGKILL');
  expect((await settled(id)).status).toBe('interrupted');
  await waitUntil(() => !pids.some(isRunning));
});

test('the packaged runtime does not leak into a job', async () => {
  const { sandbox, start, logOf } = await createJobSandbox();
  const { stdout: version } = await sandbox.agenthooks(['--version']);
  expect(await logOf(await start('agenthooks --version'))).toBe(`${version}\n`);
  expect(await logOf(await start('node -p process.execPath; node -v'))).toBe(
    `${process.execPath}\n${process.version}\n`,
  );
  // macOS gives every process a variable that starts with __CF.
  const names = (await logOf(await start('env'))).match(/^(?!__CF)\w+(?==)/gm);
  expect(names.filter((name) => !(name in sandbox.env)).sort()).toEqual([
    'AGENTHOOKS_IN_JOB',
    'GIT_OPTIONAL_LOCKS',
    'PWD',
    'SHLVL',
    '_',
  ]);
});

test('a job can start a job', async () => {
  const { start, logOf } = await createJobSandbox();
  const inner = await logOf(await start(`agenthooks job start -- 'echo nested'`));
  expect(await logOf(inner.trim())).toBe('nested\n');
});

test('neither the environment nor the arguments are stored, and all files are private', async () => {
  const { sandbox, start, settled } = await createJobSandbox();
  sandbox.env.API_KEY = 'secret-in-env';
  expect((await settled(await start('true now --token=secret-in-argument'))).label).toBe('true now');
  for (const name of readdirSync(sandbox.state, { recursive: true })) {
    const path = join(sandbox.state, String(name));
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) continue;
    expect(stats.mode & 0o077, path).toBe(0);
    if (stats.isFile()) expect(readFileSync(path, 'latin1')).not.toContain('secret-in');
  }
});

test('state that cannot be written fails the start and names the MCP tool', async () => {
  const { sandbox } = await createJobSandbox();
  sandbox.write('file', '');
  const env = { AGENTHOOKS_HOME: sandbox.path('file/state') };
  const { exitCode, stderr } = await sandbox.agenthooks(['job', 'start', '--', 'true'], { env });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('job_start')]);
});

test.for([
  [['start'], 'needs a command'],
  [['start', 'true'], 'after --'],
  [['stop', 'bash-1'], 'expects one of start, list'],
  [['output'], 'one job id'],
  [['output', ' '], 'an empty one'],
  [['kill', 'bash-1', '--wait'], 'does not take --wait'],
  [['output', 'bash-1', '--filter', 'a', '--filter', 'b'], 'only once'],
] as const)('job %j is bad usage', async ([args, message]) => {
  const { job } = await createJobSandbox();
  expect(await job(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
