import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, reasonOf } from '../../../support/agent-events.ts';
import { createJobSandbox } from '../../../support/jobs.ts';
import { createSandbox } from '../../../support/sandbox.ts';

const desktop = { env: { PATH: '/usr/bin:/bin' } };

/** Writes a program that prints `says` and fails, and returns its directory. */
function writeTool(sandbox, directory, says, name = 'team-lint') {
  sandbox.write(join(directory, name), `#!/bin/sh\necho ${says}; exit 1\n`, 0o755);
  return sandbox.path(directory);
}

const installWith = (sandbox, directories, args = []) =>
  sandbox.agenthooks(['install', ...args], {
    env: { PATH: [...directories, sandbox.env.PATH].join(':') },
    reject: true,
  });

const commit = async (sandbox, options = {}) =>
  (await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x'], { ...desktop, all: true, ...options })).all;

async function arrange(run = 'team-lint') {
  const sandbox = await createSandbox();
  const hooks = { lint: { on: ['pre-commit', 'pre-shell'], run } };
  sandbox.write('agenthooks.yaml', JSON.stringify({ providers: 'claude', hooks }));
  await sandbox.commitAll();
  return sandbox;
}

test("git and agent hooks find what was on PATH at install, after the caller's own", async () => {
  const sandbox = await arrange();
  const nvm = writeTool(sandbox, join(sandbox.home, '.nvm/versions/node/v24/bin'), 'from nvm');
  await installWith(sandbox, [nvm]);
  expect(await commit(sandbox)).toContain('from nvm');
  expect(reasonOf(await createCaller(sandbox).shell('ls', {}, desktop))).toContain('from nvm');
  expect((await sandbox.agenthooks(['doctor'], desktop)).stdout).not.toContain('team-lint');
  const own = writeTool(sandbox, join(sandbox.home, 'own'), 'from the caller');
  expect(await commit(sandbox, { env: { PATH: `/usr/bin:/bin:${own}` } })).toContain('from the caller');
});

test('a later install comes first, and one with a poorer PATH loses nothing', async () => {
  const sandbox = await arrange();
  for (const version of ['old', 'new'])
    await installWith(sandbox, [writeTool(sandbox, join(sandbox.home, version), `${version} version`)]);
  await sandbox.agenthooks(['install'], desktop);
  expect(await commit(sandbox)).toContain('new version');
});

test('background hooks and the agents that hooks dispatch find it too', async () => {
  const { sandbox, logOf, list } = await createJobSandbox();
  const hooks = {
    later: { on: 'post-commit', run: 'team-lint', async: true },
    review: { on: 'post-commit', agent: 'reviewer', prompt: 'Review.', readOnly: false },
  };
  sandbox.write('agenthooks.yaml', JSON.stringify({ agents: { reviewer: { command: 'team-lint' } }, hooks }));
  await installWith(sandbox, [writeTool(sandbox, join(sandbox.home, 'bin'), 'found it')]);
  await commit(sandbox);
  const logs = await Promise.all((await list()).map(({ id }) => logOf(id)));
  expect(logs).toEqual(Array(2).fill(expect.stringContaining('found it')));
});

test("the user's hooks find what was on PATH at `install --user`, but no repository's programs", async () => {
  const sandbox = await createSandbox();
  const hooks = { mine: { on: 'pre-shell', run: 'project-tool; team-lint' } };
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify({ providers: 'claude', hooks }));
  const directories = [
    writeTool(sandbox, 'bin', 'from the project', 'project-tool'),
    writeTool(sandbox, join(sandbox.home, 'bin'), 'from home'),
  ];
  await installWith(sandbox, directories, ['--user']);
  const ask = async () => reasonOf(await createCaller(sandbox).shell('ls', {}, desktop));
  expect(await ask()).toMatch(/project-tool: .*not found\nfrom home/);
  await installWith(sandbox, directories);
  expect(await ask()).toMatch(/project-tool: .*not found\nfrom home/);
});

test("a link that ends with its shell is followed, and a package manager's stable link is not", async () => {
  const sandbox = await arrange('team-lint; brewed');
  const link = (target, name) => {
    const path = join(sandbox.home, name);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    symlinkSync(dirname(target), path);
    return join(path, 'bin');
  };
  const brew = (version) => link(writeTool(sandbox, join(sandbox.home, version, 'bin'), version, 'brewed'), 'opt/tool');
  const node = writeTool(sandbox, join(sandbox.home, 'fnm/v24/bin'), 'from fnm');
  await installWith(sandbox, [link(node, '.local/state/fnm_multishells/1_2'), brew('before-upgrade')]);
  rmSync(join(sandbox.home, '.local/state/fnm_multishells'), { recursive: true });
  brew('after-upgrade');
  expect(await commit(sandbox)).toContain('from fnm\nafter-upgrade');
});

test("relative and temporary entries are not kept, nor npm's in a prepare script", async () => {
  const sandbox = await arrange('echo "PATH=$PATH"; exit 1');
  sandbox.write('package.json', JSON.stringify({ scripts: { prepare: 'agenthooks install' } }));
  const lasting = writeTool(sandbox, join(sandbox.home, 'bin'), '');
  const others = [join(sandbox.env.TMPDIR, 'yarn--1'), join(sandbox.home, 'other/node_modules/.bin')];
  writeTool(sandbox, 'scripts', '');
  const PATH = ['scripts', '', '.', lasting, ...others.map((each) => writeTool(sandbox, each, '')), sandbox.env.PATH];
  const env = { PATH: `${PATH.join(':')}:${process.env.PATH}` };
  await sandbox.run('npm', ['install', '--offline', '--no-audit'], { env, reject: true });
  const [bin, ...entries] = /PATH=(.*)/.exec(await commit(sandbox))[1].split(':');
  expect([bin, entries]).toEqual([sandbox.path('node_modules/.bin'), expect.arrayContaining([lasting])]);
  expect(entries.filter((entry) => !/^\//.test(entry) || /yarn--1|\.bin$|node-gyp|repo/.test(entry))).toEqual([]);
});

test("a directory in one worktree stands for each worktree's own, then the main checkout's", async () => {
  const sandbox = await arrange();
  const [first, second] = ['first', 'second'].map((name) => join(sandbox.base, name));
  for (const path of [first, second]) await sandbox.git('worktree', 'add', '-q', path);
  const active = writeTool(sandbox, join(first, '.venv/bin'), 'first copy');
  await sandbox.agenthooks(['install'], { cwd: first, env: { PATH: `${active}:${sandbox.env.PATH}` } });
  writeTool(sandbox, '.venv/bin', 'main copy');
  expect(await commit(sandbox, { cwd: first })).toContain('first copy');
  expect(await commit(sandbox, { cwd: second })).toContain('main copy');
});
