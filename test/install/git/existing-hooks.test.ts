import { renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { tools } from '../../support/tools.ts';

const config = {
  hooks: { ours: { on: ['pre-commit', 'pre-push'], run: 'cat >> "$HOME/ours"; echo ran >> "$HOME/ours"' } },
};
const commit = (box) => box.run('git', ['commit', '--allow-empty', '-qm', 'Test']);
const readHome = (box, name) => box.read(join(box.home, name));

async function addRemote(box) {
  await box.git('init', '-q', '--bare', '../remote');
  await box.git('remote', 'add', 'origin', box.path('../remote'));
}

test('a script keeps its arguments, stdin, name and neighbours, and uninstall puts everything back', async () => {
  const box = await createSandbox();
  await addRemote(box);
  await box.commitAll();
  box.write('.git/hooks/pre-push', '#!/bin/sh\n. "$(dirname "$0")/helper"\n', 0o755);
  box.write('.git/hooks/helper', '{ basename "$0"; echo "$1"; cat; } > "$HOME/theirs"\n');
  const before = snapshot(box.path('.git'));
  await box.install(config);
  const installed = snapshot(box.path('.git'));
  await box.agenthooks(['install']);
  expect(snapshot(box.path('.git'))).toEqual(installed);
  await box.agenthooks(['uninstall']);
  expect(snapshot(box.path('.git'))).toEqual(before);

  await box.install(config);
  await box.git('push', '-q', 'origin', 'main');
  const refs = `refs/heads/main ${await box.git('rev-parse', 'HEAD')} refs/heads/main ${'0'.repeat(40)}\n`;
  expect(readHome(box, 'theirs')).toBe(`pre-push\norigin\n${refs}`);
  expect(readHome(box, 'ours')).toBe(`${refs}ran\n`);
  await box.agenthooks(['uninstall']);
  expect(box.exists('.git/agenthooks')).toBe(false);
});

test('a failing script blocks the commit, also one that is linked from the worktree', async () => {
  const box = await createSandbox();
  box.write('scripts/check', 'echo refused >&2; exit 1\n', 0o755);
  symlinkSync('../../scripts/check', box.path('.git/hooks/pre-commit'));
  await box.install(config);
  expect(await commit(box)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('refused') });
  expect(box.read('scripts/check')).toBe('echo refused >&2; exit 1\n');
});

test('a hook that we have no use for is left alone, and its place stays free', async () => {
  const box = await createSandbox();
  const script = '#!/bin/sh\necho ran >> "$HOME/theirs"\n';
  box.write('.git/hooks/pre-commit', script, 0o755);
  await box.install({ hooks: { ours: { on: 'commit-msg', run: 'true' } } });
  expect(box.read('.git/hooks/pre-commit')).toBe(script);
  symlinkSync('pre-commit', box.path('.git/hooks/post-commit'));
  await commit(box);
  expect(readHome(box, 'theirs')).toBe('ran\nran\n');
});

test('a hook that links to another keeps running that script, under its own name', async () => {
  const box = await createSandbox();
  box.write('.git/hooks/pre-commit', '#!/bin/sh\nbasename "$0" >> "$HOME/theirs"\n', 0o755);
  symlinkSync('pre-commit', box.path('.git/hooks/commit-msg'));
  const before = snapshot(box.path('.git/hooks'));
  await box.install(config);
  await commit(box);
  expect([readHome(box, 'ours'), readHome(box, 'theirs')]).toEqual(['ran\n', 'pre-commit\ncommit-msg\n']);
  await box.agenthooks(['uninstall']);
  expect(snapshot(box.path('.git/hooks'))).toEqual(before);
});

test('a hooks directory that is a link into the worktree is not written to, and both run', async () => {
  const box = await createSandbox();
  box.write('hooks/pre-commit', '#!/bin/sh\necho ran >> "$HOME/theirs"\n', 0o755);
  rmSync(box.path('.git/hooks'), { recursive: true });
  symlinkSync('../hooks', box.path('.git/hooks'));
  const before = snapshot(box.path('hooks'));
  await box.install(config);
  await commit(box);
  expect([readHome(box, 'ours'), readHome(box, 'theirs')]).toEqual(['ran\n', 'ran\n']);
  expect(snapshot(box.path('hooks'))).toEqual(before);
});

test('a script that asks git for core.hooksPath still finds the files beside it', async () => {
  const box = await createSandbox();
  box.write('.githooks/pre-commit', '#!/bin/sh\n. "$(git config core.hooksPath)/checks/all"\n', 0o755);
  box.write('.githooks/checks/all', 'echo ran >> "$HOME/theirs"\n');
  await box.git('config', 'core.hooksPath', '.githooks');
  box.write('.git/config', box.read('.git/config').trimEnd());
  const before = [snapshot(box.path('.git')), snapshot(box.path('.githooks'))];
  await box.install(config);
  await box.agenthooks(['uninstall']);
  expect([snapshot(box.path('.git')), snapshot(box.path('.githooks'))]).toEqual(before);
  await box.install(config);
  await commit(box);
  expect([readHome(box, 'ours'), readHome(box, 'theirs')]).toEqual(['ran\n', 'ran\n']);
});

test('a hook that refuses pushes still does after a move', async () => {
  const box = await createSandbox();
  await box.commitAll();
  box.write(join(box.home, 'hooks/pre-receive'), '#!/bin/sh\necho refused; exit 1\n', 0o755);
  await box.git('config', 'core.hooksPath', join(box.home, 'hooks'));
  await box.install(config);
  const cwd = join(box.base, 'moved');
  renameSync(box.root, cwd);
  const push = await box.run('git', ['push', '--no-verify', '.', 'main:side'], { cwd });
  expect(push).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('refused') });
});

test.runIf(process.getuid() === 0)("root's install leaves the git directory to its owner", async () => {
  const box = await createSandbox();
  box.write('.git/hooks/pre-commit', '#!/bin/sh\n', 0o755);
  await box.run('git', ['config', '--global', 'safe.directory', '*']);
  await box.run('chown', ['-R', '5001:5001', '.']);
  box.write('agenthooks.yaml', JSON.stringify(config));
  const listForeign = async () =>
    (await box.run('find', ['.git', '-type', 'd', '(', '!', '-user', '5001', '-o', '!', '-perm', '-755', ')'])).stdout;
  await box.run('sh', ['-c', 'umask 077; agenthooks install'], { reject: true });
  expect(await listForeign()).toBe('');
  await box.git('config', '--global', 'core.hooksPath', 'elsewhere');
  await box.agenthooks(['status']);
  expect([await listForeign(), statSync(box.path('.git/config')).uid]).toEqual(['', 5001]);
});

test.runIf(tools.newestGit)('a push is quiet when a hook leaves its input unread', async () => {
  const box = await createSandbox();
  await addRemote(box);
  await box.commitAll();
  // More than a pipe holds, so that the write always meets the closed end.
  const tags = Array.from({ length: 1000 }, (_, index) => `create refs/tags/${'v'.repeat(50)}${index} HEAD\n`);
  await box.run('git', ['update-ref', '--stdin'], { input: tags.join(''), reject: true });
  box.write('.git/hooks/pre-push', '#!/bin/sh\nexit 0\n', 0o755);
  await box.install({ hooks: { ours: { on: 'pre-push', run: 'true' } } });
  const { exitCode, stderr } = await box.run(tools.newestGit, ['push', '-q', '--tags', 'origin']);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.not.stringMatching(/printf|error/i) });
});

test('hooks that we have no event for keep running', async () => {
  const box = await createSandbox();
  await box.commitAll();
  for (const name of ['reference-transaction', 'post-receive']) {
    box.write(`.git/hooks/${name}`, `#!/bin/sh\ncat > "$HOME/${name}"\n`, 0o755);
  }
  await box.install(config);
  await box.git('push', '-q', '.', 'main:side');
  for (const name of ['reference-transaction', 'post-receive'])
    expect(readHome(box, name)).toContain('refs/heads/side');
});

test.each([
  ['--global', '~/hooks', (box) => join(box.home, 'hooks')],
  ['--local', '.githooks', (box) => box.path('.githooks')],
])('a %s core.hooksPath of %s is untouched, and both run', async (scope, value, locate) => {
  const box = await createSandbox();
  box.write(join(locate(box), 'pre-commit'), '#!/bin/sh\necho ran >> "$HOME/theirs"\n', 0o755);
  await box.git('config', scope, 'core.hooksPath', value);
  const state = () => [snapshot(locate(box)), readHome(box, '.gitconfig')];
  const before = state();
  await box.install(config);
  await commit(box);
  expect([readHome(box, 'ours'), readHome(box, 'theirs')]).toEqual(['ran\n', 'ran\n']);
  expect(state()).toEqual(before);
  await box.agenthooks(['uninstall']);
  expect(await box.git('config', 'core.hooksPath')).toBe(value);
});

test.runIf(tools.husky).each(['before', 'after'])(
  'husky, set up %s us and again by each npm install, runs beside us',
  async (order) => {
    const box = await createSandbox();
    const husky = () => box.run('node', [tools.husky], { reject: true });
    box.write('.husky/pre-commit', 'echo ran >> "$HOME/theirs"\n');
    if (order === 'before') await husky();
    await box.install(config);
    await commit(box);
    await husky();
    await commit(box);
    expect(readHome(box, 'ours')).toBe('ran\nran\n');
    expect(readHome(box, 'theirs')).toBe(order === 'before' ? 'ran\nran\n' : 'ran\n');
    await box.agenthooks(['uninstall']);
    expect(await box.git('config', 'core.hooksPath')).toBe('.husky/_');
  },
);

test.runIf(tools.gitLfs).each(['before', 'after'])(
  'git-lfs, set up %s us, still uploads its objects',
  async (order) => {
    const box = await createSandbox();
    await addRemote(box);
    if (order === 'before') await box.git('lfs', 'install');
    await box.install(config);
    if (order === 'after') await box.git('lfs', 'install', '--skip-repo');
    await box.git('lfs', 'track', '*.bin');
    box.write('big.bin', 'large content');
    await box.git('add', '-A');
    await commit(box);
    await box.git('push', '-q', 'origin', 'main');
    expect(Object.values(snapshot(box.path('../remote/lfs/objects')))).toMatchObject([{ content: 'large content' }]);
    expect(readHome(box, 'ours')).toContain('refs/heads/main');
  },
);
