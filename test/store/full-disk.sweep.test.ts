import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addressName } from '../../src/warm/address.ts';
import { createCaller, createWorker, decisionOf, reasonOf } from '../support/agent-events.ts';
import { createJobSandbox } from '../support/jobs.ts';
import { canMount, createMounts } from '../support/mounts.ts';
import { createSandbox, executable } from '../support/sandbox.ts';
import { sweep } from '../support/sweep.ts';
import { waitUntil } from '../support/waiting.ts';

const hooks = {
  script: { on: 'pre-shell', command: 'rm', run: 'grep -q the-end && echo read it all; exit 1' },
  rule: { on: 'pre-shell', command: 'git push -f', deny: 'No.' },
  module: { on: 'pre-edit', module: 'guard.ts' },
  fixer: { on: 'pre-commit', files: '*.txt', run: 'perl -pi -e s/ugly/neat/ {files}', fix: true },
  check: { on: ['stop', 'pre-commit', 'pre-push'], files: '*.txt', run: '! grep broken {files}', cache: true },
  later: { on: 'post-commit', run: 'true', async: true },
};

// Each takes the state directory, which is then a 2 MiB disk of its own.
const fillBlocks = 'cat /dev/zero > "$0/filler"';
const obstacles = {
  'is read-only': 'mount -o remount,ro "$0"',
  'has no block left': fillBlocks,
  'has one block left': `${fillBlocks}; truncate -s -4096 "$0/filler"`,
  'has no inode left': 'n=0; while true > "$0/filler$n"; do n=$((n + 1)); done',
};

/** Every command of the returned sandbox sees the state directory on a small tmpfs. */
async function arrange(env = {}) {
  const outer = await createSandbox();
  Object.assign(outer.env, env);
  const mount = 'mkdir -p "$1"; mount -t tmpfs -o size=2m,nr_inodes=200,mode=700 state "$1"';
  const [program, ...enter] = await createMounts(outer, mount, outer.state);
  const run = (name, args, options?) => outer.run(program, [...enter, name, ...args], { all: true, ...options });
  const sandbox = { ...outer, run, agenthooks: (args, options?) => run(executable, args, options) };
  // The sandbox cannot see a warm worker in there, to end it.
  onTestFinished(async () => {
    await run('sh', ['-c', 'mount -o remount,rw,size=4m,nr_inodes=400 "$0"; agenthooks uninstall', outer.state]);
  });
  sandbox.write('guard.ts', "export default (event: object) => ({ decision: 'deny', reason: 'Not that file' });");
  sandbox.write('agenthooks.yaml', JSON.stringify({ providers: 'claude', hooks }));
  expect((await sandbox.agenthooks(['install'])).exitCode).toBe(0);
  await sandbox.commitAll();
  const agent = createWorker(sandbox);
  await agent.prompt();
  return { sandbox, agent, onDisk: (script) => run('sh', ['-c', script, sandbox.state]) };
}

const names = sweep({ whole: Object.keys(obstacles), quick: ['has no block left'] });

describe.runIf(canMount).each(names)("when the state directory's disk %s", (name) => {
  // A disk cannot be made read-only while a warm worker has a file on it open for writing.
  const env = name === 'is read-only' ? { AGENTHOOKS_WARM: '0' } : {};
  // It repeats until a write fails, since a warm worker that is still starting can free some room.
  const obstruct = (onDisk) =>
    waitUntil(async () => {
      await onDisk(obstacles[name]);
      return !(await onDisk('! head -c 65536 /dev/zero > "$0/probe"; full=$?; rm -f "$0/probe"; exit $full')).failed;
    });

  test('guards deny, and a stop gate continues the turn once', async () => {
    const { sandbox, agent, onDisk } = await arrange(env);
    await obstruct(onDisk);
    expect(reasonOf(await agent.shell(`rm ${'x'.repeat(50_000)} the-end`))).toContain('read it all');
    expect(reasonOf(await agent.preEdit('a'))).toContain('Not that file');
    await agent.run('echo broken > a.txt');
    expect(decisionOf(await agent.stop())).toBe('block');
    expect(readdirSync(sandbox.env.TMPDIR)).toEqual([]);
  });

  test('commits and pushes are judged, and unstaged work survives', async () => {
    const { sandbox, onDisk } = await arrange(env);
    await obstruct(onDisk);
    const git = (...args) => sandbox.run('git', args);
    const middle = 'same\n'.repeat(2000);
    sandbox.write('a.txt', `ugly\n${middle}`);
    await git('add', 'a.txt');
    sandbox.write('a.txt', `ugly\n${middle}broken\n`);
    const commit = await git('commit', '-m', 'Good');
    expect(commit.exitCode, commit.all).toBe(0);
    expect(await sandbox.git('show', 'HEAD:a.txt')).toBe(`neat\n${middle}`.trim());
    expect(sandbox.read('a.txt')).toBe(`neat\n${middle}broken\n`);
    expect(await git('commit', '-am', 'Bad')).toMatchObject({ exitCode: 1, all: expect.stringContaining('broken') });
    expect((await sandbox.agenthooks(['run', 'pre-commit', '--all-files'])).all).toContain('broken');

    await git('checkout', 'a.txt');
    await git('init', '--bare', join(sandbox.base, 'remote'));
    const push = await git('push', join(sandbox.base, 'remote'), 'main');
    expect(push, push.all).toMatchObject({ exitCode: 0, all: expect.stringContaining('✓ check') });
  });

  test('jobs and the log can still be read', async () => {
    const { sandbox, onDisk } = await arrange(env);
    const { stdout: id } = await sandbox.agenthooks(['job', 'start', '--', 'echo all done']);
    await waitUntil(async () => (await sandbox.agenthooks(['job', 'list', '--json'])).stdout.includes('"done"'));
    await obstruct(onDisk);
    expect((await sandbox.agenthooks(['job', 'output', id])).all).toContain('all done');
    expect((await sandbox.agenthooks(['log', '--verbose'])).all).toContain('prompt');
  });
});

test.runIf(canMount)('a full disk is named, and its background hook starts once there is room', async () => {
  const { sandbox, agent, onDisk } = await arrange();
  await onDisk(fillBlocks);
  expect((await agent.shell('ls')).systemMessage).toMatch(/cannot use the state database.*full/);
  sandbox.write('a.txt', 'broken\n');
  expect(await agent.stop({ stop_hook_active: true })).toEqual({
    systemMessage: expect.stringContaining('cannot be counted'),
  });
  const env = { CLAUDE_CODE_SESSION_ID: 'session-1' };
  const commit = await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x'], { env });
  expect(commit).toMatchObject({ exitCode: 0, all: expect.stringContaining("the session's next hook") });

  await onDisk('rm "$0/filler"');
  expect(await agent.shell('ls')).toEqual({});
  await waitUntil(async () => /later.*done/.test((await sandbox.agenthooks(['log'])).stdout));
});

const canTrace = !(await execa('strace', ['-o', '/dev/null', 'true'], { reject: false })).failed;

test.runIf(canTrace)('over quota, guards deny and jobs can still be read', async () => {
  const { sandbox, finish } = await createJobSandbox({ script: hooks.script });
  const id = await finish('echo all done');
  const files = ['', '-wal', '-shm'].flatMap((suffix) => ['-P', join(sandbox.state, `state.db${suffix}`)]);
  const refuseWrites = ['-f', '-o', '/dev/null', ...files, '-e', 'inject=pwrite64:error=EDQUOT'];
  // strace would wait for a warm worker to end.
  sandbox.env.AGENTHOOKS_WARM = '0';
  const run = (name, args, options?) =>
    sandbox.run('strace', [...refuseWrites, name, ...args], { all: true, ...options });
  const agenthooks = (args) => run(executable, args);
  const reply = await createCaller({ ...sandbox, run }).shell('rm the-end');
  expect([decisionOf(reply), reply.systemMessage]).toEqual(['deny', expect.stringContaining('quota may be full')]);
  expect((await agenthooks(['job', 'output', id])).all).toContain('all done');
  expect((await agenthooks(['job', 'list'])).all).toContain(id);
});

test.runIf(canMount)('a disk that fills under the warm worker costs no guard', async () => {
  const { sandbox, agent, onDisk } = await arrange();
  const [{ command }] = JSON.parse(sandbox.read('.claude/settings.json')).hooks.PreToolUse[0].hooks;
  const input = agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'git push -f' } });
  const ask = async () => decisionOf(JSON.parse((await sandbox.run('sh', ['-c', command], { input })).stdout));
  await ask();
  await waitUntil(async () => !(await onDisk(`ls "$0"/warm/*/${addressName}`)).failed);
  await onDisk(fillBlocks);
  expect([await ask(), await ask()]).toEqual(['deny', 'deny']);
});
