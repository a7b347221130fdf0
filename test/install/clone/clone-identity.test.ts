import { copyFileSync, cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { readEntries } from '../../support/entries.ts';
import { createSandbox, executable } from '../../support/sandbox.ts';

const note = (name) => `echo ${name} >> "$NOTES"`;
const config = {
  providers: 'claude',
  hooks: { gate: { on: 'pre-commit', run: note('ours') }, guard: { on: 'pre-shell', deny: 'No.' } },
};

/** An installed clone, beside a hook of someone else's in git's own directory or behind core.hooksPath. */
async function arrange(theirs = '.git/hooks') {
  const box = await createSandbox();
  box.env.NOTES = join(box.base, 'notes');
  box.write(join(theirs, 'pre-commit'), `#!/bin/sh\n${note('theirs')}\n`, 0o755);
  if (theirs !== '.git/hooks') await box.git('config', 'core.hooksPath', theirs);
  await box.install(config);
  await box.commitAll();
  return {
    ...box,
    commitIn: async (cwd, env = {}) => {
      box.write(box.env.NOTES, '');
      await box.run('git', ['commit', '-qm', 'Test', '--allow-empty'], { cwd, env, reject: true });
      return box.read(box.env.NOTES).split('\n').filter(Boolean);
    },
    guardIn: async (cwd, env = {}) => decisionOf(await createCaller(box).shell('x', { cwd }, { cwd, env })),
    move: (from, name) => {
      renameSync(from, join(box.base, name));
      return join(box.base, name);
    },
  };
}

const both = ['ours', 'theirs'];

describe.each(['.git/hooks', '.githooks'])('beside a hook in %s', (theirs) => {
  test('a moved clone keeps its gates and guards, in a new worktree too', async () => {
    const box = await arrange(theirs);
    const moved = box.move(box.root, 'moved');
    expect(await box.commitIn(moved)).toEqual(both);
    expect(await box.guardIn(moved)).toBe('deny');
    await box.run('git', ['worktree', 'add', '-q', '../linked'], { cwd: moved, reject: true });
    expect(await box.commitIn(join(box.base, 'linked'))).toEqual(both);
    expect(await box.agenthooks(['doctor'], { cwd: moved })).toMatchObject({
      stdout: expect.stringContaining('Git: wired'),
    });
  });

  test('a copy keeps them too, and what is done in one leaves the other alone', async () => {
    const box = await arrange(theirs);
    const [first, second] = ['first', 'second'].map((name) => join(box.base, name));
    for (const copy of [first, second]) cpSync(box.root, copy, { recursive: true, verbatimSymlinks: true });
    expect(await box.commitIn(first)).toEqual(both);
    await box.agenthooks(['uninstall'], { cwd: second, reject: true });
    expect([await box.commitIn(second), await box.commitIn(box.root)]).toEqual([['theirs'], both]);
    await box.agenthooks(['uninstall'], { reject: true });
    expect([await box.commitIn(first), await box.guardIn(first)]).toEqual([both, 'deny']);
  });

  test("the worktrees of a moved clone never lose the other's hook, and have ours after an agent's event", async () => {
    const box = await arrange(theirs);
    const linked = join(box.base, 'linked');
    await box.git('worktree', 'add', '-q', linked);
    const moved = box.move(box.root, 'moved');
    await box.run('git', ['worktree', 'repair'], { cwd: moved, reject: true });
    expect(await box.commitIn(linked)).toEqual(theirs === '.git/hooks' ? both : ['theirs']);
    expect(await box.guardIn(linked)).toBe('deny');
    expect([await box.commitIn(linked), await box.commitIn(moved)]).toEqual([both, both]);
  });

  // Neither side can see the other's path or home, which is what moving both away amounts to.
  test('a host and a container each have their hooks, and the other hook always runs', async () => {
    const box = await arrange(theirs);
    const container = { root: join(box.base, 'workspaces'), env: { HOME: join(box.base, 'vscode') } };
    cpSync(join(box.home, '.gitconfig'), join(box.base, 'away', '.gitconfig'));
    const enter = () => {
      renameSync(box.root, container.root);
      renameSync(join(box.base, 'away'), container.env.HOME);
      box.move(box.home, 'away');
    };
    const leave = () => {
      renameSync(container.root, box.root);
      renameSync(join(box.base, 'away'), box.home);
      box.move(container.env.HOME, 'away');
    };
    const inContainer = { cwd: container.root, env: container.env, reject: true };
    const commitInContainer = async () => [
      await box.commitIn(container.root, container.env),
      await box.commitIn(join(box.base, 'its-worktree'), container.env),
    ];
    enter();
    await box.run('git', ['worktree', 'add', '-q', '../its-worktree'], inContainer);
    expect(await commitInContainer()).toEqual([['theirs'], ['theirs']]);
    await box.agenthooks(['install'], inContainer);
    expect(await commitInContainer()).toEqual([both, both]);
    leave();
    await box.git('worktree', 'add', '-q', '../linked');
    expect([await box.commitIn(box.path('../linked')), await box.commitIn(box.root)]).toEqual([both, both]);
    expect((await box.agenthooks(['uninstall'])).stdout).toContain('also installed from another home');
    expect(await box.commitIn(box.root)).toEqual(['theirs']);
    enter();
    expect(await commitInContainer()).toEqual([both, both]);
    expect(readEntries(box, join(container.root, '.claude/settings.json'), 'PreToolUse')).toHaveLength(1);
  });

  test("the other's hook runs when our state is gone", async () => {
    const box = await arrange(theirs);
    rmSync(box.state, { recursive: true });
    expect(await box.commitIn(box.root)).toEqual(['theirs']);
  });
});

test("root's install under /root in a container leaves git working for the host's user", async ({ skip }) => {
  const box = await arrange('.githooks');
  const inside = (script) =>
    box.run('unshare', [
      '-m',
      'sh',
      '-ec',
      `mount -t tmpfs -o mode=700 none /root; mount -t tmpfs none /var/lib; ${script}`,
    ]);
  skip(
    process.getuid() !== 0 || (await inside('agenthooks --version')).failed,
    'needs root, mounts of its own, and a checkout outside /root',
  );
  const container = await inside(`mkdir /root/app; mount --bind . /root/app; cd /root/app; agenthooks install
    git worktree add -q /root/linked; git -C /root/linked commit -qm Test --allow-empty`);
  expect(box.read(box.env.NOTES), container.stderr).toBe('ours\ntheirs\n');
  await box.run('chown', ['-R', '5001', box.base]);
  expect(await inside('setpriv --reuid=5001 git status')).toMatchObject({ exitCode: 0, stderr: '' });
});

test('uninstall in a backup leaves the clone alone, also after that has moved', async () => {
  const box = await arrange();
  const backup = join(box.base, 'backup');
  cpSync(box.root, backup, { recursive: true, verbatimSymlinks: true });
  const moved = box.move(box.root, 'moved');
  await box.agenthooks(['uninstall'], { cwd: backup, reject: true });
  expect([await box.commitIn(moved), await box.commitIn(backup)]).toEqual([both, ['theirs']]);
});

test('the worktrees of a moved bare repository keep their hooks', async () => {
  const box = await arrange();
  const [bare, linked] = [join(box.base, 'bare.git'), join(box.base, 'linked')];
  await box.git('clone', '-q', '--bare', '.', bare);
  await box.git('-C', bare, 'worktree', 'add', '-q', linked);
  await box.agenthooks(['install'], { cwd: linked, reject: true });
  await box.git('-C', box.move(bare, 'moved.git'), 'worktree', 'repair');
  expect([await box.commitIn(linked), await box.guardIn(linked)]).toEqual([['ours'], 'deny']);
});

test("an executable in the clone's node_modules moves along", async () => {
  const box = await createSandbox();
  box.env.PATH = '/usr/bin:/bin';
  mkdirSync(box.path('node_modules'));
  copyFileSync(executable, box.path('node_modules/agenthooks'));
  box.write('agenthooks.yaml', JSON.stringify(config));
  await box.run(box.path('node_modules/agenthooks'), ['install'], { reject: true });
  const [entry] = readEntries(box, '.claude/settings.json', 'PreToolUse');
  const cwd = join(box.base, 'moved');
  renameSync(box.root, cwd);
  const input = createCaller(box).payload('PreToolUse', { cwd, tool_name: 'Bash', tool_input: { command: 'x' } });
  expect(decisionOf(JSON.parse((await box.run('/bin/sh', ['-c', entry], { cwd, input })).stdout))).toBe('deny');
});

test.each([
  ['repository', true, true],
  ['repository, where a plain folder was', false, true],
  ['plain folder', false, false],
  ['plain folder, where a repository was', true, false],
])('nothing runs in another %s at the same path', async (_, wasRepository, isRepository) => {
  const box = await createSandbox({ repository: wasRepository });
  await box.install({ providers: 'claude', hooks: { lint: { on: 'pre-shell', run: 'touch ran' } } });
  const text = box.read('agenthooks.yaml');
  rmSync(box.root, { recursive: true });
  box.write('agenthooks.yaml', text);
  if (isRepository) await box.git('init', '-q');
  expect((await createCaller(box).shell('x')).systemMessage).toContain('do not run until you run `agenthooks install`');
  expect(box.exists('ran')).toBe(false);
  // Nor does an install bring back what was approved for the earlier one.
  await box.install({ providers: 'claude', hooks: {} });
  box.write('agenthooks.yaml', text);
  await createCaller(box).shell('x');
  expect(box.exists('ran')).toBe(false);
});

test('a plain folder keeps its guards through `git init`', async () => {
  const box = await createSandbox({ repository: false });
  await box.install(config);
  await box.git('init', '-q');
  expect(decisionOf(await createCaller(box).shell('x'))).toBe('deny');
});

test("uninstall in a moved clone also takes its entries out of an agent's user settings", async () => {
  const box = await createSandbox();
  await box.install({ ...config, providers: 'kimi' });
  const settings = join(box.home, '.kimi-code/config.toml');
  expect(box.exists(settings)).toBe(true);
  const cwd = join(box.base, 'moved');
  renameSync(box.root, cwd);
  await box.agenthooks(['uninstall'], { cwd, reject: true });
  expect(box.exists(settings)).toBe(false);
});
