// Needs podman, runc, catatonit and a static busybox. No registry is used.
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDispatchSandbox, eventually } from '../dispatch/support.ts';

const image = 'localhost/test:1';
const modes = [['--sandbox'], ['--container', image]];

/** Real podman with private storage, behind a script that records each call. */
async function setUp(agents = {}) {
  const sandbox = await createDispatchSandbox(agents);
  const inBase = (name) => join(sandbox.base, name);
  const settings =
    '[containers]\ndefault_ulimits = []\nnetns = "none"\n[engine]\nruntime = "runc"\nevents_logger = "none"\n';
  sandbox.write(inBase('containers.conf'), settings);
  const storage = `--root ${inBase('storage')} --runroot ${inBase('run')} --tmpdir ${inBase('podman-tmp')} --storage-driver vfs`;
  sandbox.write(
    inBase('bin/podman'),
    `#!/bin/sh\necho "$*" >>${inBase('calls')}\nexec /usr/bin/podman ${storage} "$@"\n`,
    0o755,
  );
  Object.assign(sandbox.env, {
    CONTAINERS_CONF: inBase('containers.conf'),
    AGENTHOOKS_CONTAINER_BIN: inBase('bin/podman'),
    AGENTHOOKS_SANDBOX_IMAGE: image,
    AGENTHOOKS_TEST_LIMITS: 'jobGraceMs=500',
  });
  const podman = async (...args) => (await sandbox.run(inBase('bin/podman'), args, { reject: true })).stdout;
  mkdirSync(inBase('rootfs/bin'), { recursive: true });
  copyFileSync('/bin/busybox', inBase('rootfs/bin/busybox'));
  for (const name of 'sh cat env grep ls printf setsid sleep tail touch tr true'.split(' '))
    symlinkSync('busybox', inBase(`rootfs/bin/${name}`));
  await sandbox.run('tar', ['-C', inBase('rootfs'), '-cf', inBase('image.tar'), '.'], { reject: true });
  await podman('import', inBase('image.tar'), image);
  onTestFinished(() => podman('rm', '-f', '-t', '0', '--all'));
  return { ...sandbox, podman, calls: () => sandbox.read(inBase('calls')) };
}

test.each(modes)('%s: a read-only mount refuses a write, and staged results arrive', async (...mode) => {
  const sandbox = await setUp();
  const linked = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', linked);
  const script = `touch new '${sandbox.root}/.git/new'; echo result >"$TMPDIR/agent-result.md"; echo answer`;
  const flags = ['--dir', linked, '--output', 'answer.txt', '--result-file', 'result.md'];
  const { stdout, stderr } = await sandbox.dispatch(['script', script, ...mode, ...flags, '--read-only']);
  expect(stdout.match(/Read-only file system/g), stdout + stderr).toHaveLength(2);
  expect(stderr).not.toContain('warning');
  expect(['answer.txt', 'result.md'].map((name) => sandbox.read(join(linked, name)))).toEqual(['answer\n', 'result\n']);
  expect([sandbox.exists(join(linked, 'new')), sandbox.exists('.git/new')]).toEqual([false, false]);
  await sandbox.dispatch(['script', script, ...mode, ...flags]);
  expect([sandbox.exists(join(linked, 'new')), sandbox.exists('.git/new')]).toEqual([true, true]);
});

test.each(modes)('%s: only chosen variables go in, in no argument list, and our state stays out', async (...mode) => {
  const sandbox = await setUp();
  const script = `env; ls ${sandbox.state}`;
  const env = { FORWARDED: 'hunter2-forwarded', UNRELATED: 'x' };
  const { stdout } = await sandbox.dispatch(
    ['script', script, ...mode, '--env-forward', 'FORWARDED', '--env', 'GIVEN=hunter2'],
    { env },
  );
  const lines = stdout.split('\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      'FORWARDED=hunter2-forwarded',
      'GIVEN=hunter2',
      'AGENTHOOKS_JOB_ID=agent-1',
      'HOME=/home/agent',
    ]),
  );
  expect(stdout).not.toMatch(/UNRELATED|AGENTHOOKS_HOME|AGENTHOOKS_REAL_HOME|AGENTHOOKS_AGENT_LOG|CARGO_HOME/);
  expect(lines.filter((line) => !line.includes('='))).toEqual(['runs']);
  expect(sandbox.calls()).toContain('-e FORWARDED -e GIVEN');
  expect(sandbox.calls()).not.toContain('hunter2');
});

test("a built-in agent gets its own config directory, its API key and the prompt, and no other agent's", async () => {
  const fixedArgs = [
    '-c',
    'ls -A ~; cat ~/.codex/auth.json; echo "$OPENAI_API_KEY,$ANTHROPIC_API_KEY"; cat; echo " $*"',
  ];
  const sandbox = await setUp({ codex: { command: 'sh', fixedArgs } });
  for (const name of ['.codex/auth.json', '.claude/.credentials.json'])
    sandbox.write(join(sandbox.home, name), 'login\n');
  const env = { OPENAI_API_KEY: 'dummy-openai', ANTHROPIC_API_KEY: 'dummy-anthropic' };
  const { stdout } = await sandbox.dispatch(['codex', 'Hello.', '--sandbox'], { env });
  expect(stdout).toMatch(/^\.codex\nlogin\ndummy-openai,\nHello\. .*sandbox_mode="danger-full-access"/);
});

test('simultaneous jobs start a shared container once, and a stopped one is started again', async () => {
  const sandbox = await setUp();
  const run = () => sandbox.dispatchJson(['script', 'cat /etc/hostname', '--container', image]);
  const jobs = await Promise.all([run(), run(), run(), run()]);
  await sandbox.podman('stop', '-t', '0', '--all');
  jobs.push(await run());
  expect(jobs.map(({ status }) => status)).toEqual(Array(5).fill('done'));
  expect(new Set(jobs.map(({ details }) => details.answer)).size).toBe(1);
  expect(sandbox.calls().match(/^run /gm)).toHaveLength(1);
});

test.each(
  modes.flatMap((mode) => [
    ['job kill', mode],
    ['a dead worker', mode],
  ]),
)('%s stops what runs inside %j', async (cause, mode) => {
  const sandbox = await setUp();
  const sleep = `sleep 6${process.pid}`;
  const countSleepers = async () => (await sandbox.run('pgrep', ['-cfx', sleep])).stdout;
  await sandbox.dispatch(['script', `trap "" TERM; setsid ${sleep} & env ${sleep}`, ...mode, '--background']);
  await eventually(async () => expect(await countSleepers()).toBe('2'));
  if (cause === 'job kill') await sandbox.agenthooks(['job', 'kill', 'agent-1']);
  else process.kill((await sandbox.listJobs())[0].workerPid, 'SIGKILL');
  expect((await sandbox.waitForJob('agent-1')).status).toBe(cause === 'job kill' ? 'killed' : 'interrupted');
  expect(await countSleepers()).toBe('0');
  const left = await sandbox.podman('ps', '--all', '--format', '{{.Names}} {{.State}}');
  expect(left).toMatch(mode[0] === '--sandbox' ? /^$/ : /^agenthooks-shared-\w+ (running|Up.*)$/);
});

test('a container that cannot start fails the job, and nothing runs unwrapped', async () => {
  const sandbox = await setUp();
  const env = { AGENTHOOKS_SANDBOX_IMAGE: 'NOT AN IMAGE' };
  for (const mode of [['--sandbox'], ['--container', 'NOT AN IMAGE']]) {
    expect((await sandbox.dispatchJson(['script', 'touch ran', ...mode], { env })).status).toBe('failed');
  }
  expect(sandbox.exists('ran')).toBe(false);
});

test.each(modes)("%s: a read-only agent gets its login, without its trust in the project's folder", async (...mode) => {
  const script = 'cat "$KIMI_CODE_HOME/credentials/token"; ls "$KIMI_CODE_HOME"';
  const sandbox = await setUp({ kimi: { command: 'sh', fixedArgs: ['-c', script, 'sh'] } });
  for (const name of ['credentials/token', 'workspace-trust/repo'])
    sandbox.write(join(sandbox.home, '.kimi-code', name), 'dummy-token\n');
  const { stdout } = await sandbox.dispatch(['kimi', 'Review.', '--read-only', ...mode]);
  expect(stdout.split('\n')).toEqual(['dummy-token', 'config.toml', 'credentials', 'sessions']);
});
