import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasProgram, snapshot } from '../../support/git.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

const config = {
  hooks: { ours: { on: ['pre-commit', 'pre-push'], run: 'cat >> "$HOME/ours"; echo ran >> "$HOME/ours"' } },
};
const huskyScript = join(projectRoot, 'tools/peers/node_modules/husky/bin.js');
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

test('a failing script blocks the commit, even a symlinked one added after install', async () => {
  const box = await createSandbox();
  await box.install(config);
  box.write('scripts/check', 'echo refused >&2; exit 1\n', 0o755);
  symlinkSync('../../scripts/check', box.path('.git/hooks/pre-commit'));
  expect(await commit(box)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('refused') });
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

test.runIf(existsSync(huskyScript)).each(['before', 'after'])(
  'husky, set up %s us and again by each npm install, runs beside us',
  async (order) => {
    const box = await createSandbox();
    const husky = () => box.run('node', [huskyScript], { reject: true });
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

test.runIf(hasProgram('git-lfs')).each(['before', 'after'])(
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
