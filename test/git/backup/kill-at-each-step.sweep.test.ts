import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRepository, fixBad, fixer, hasProgram, lines, snapshot } from '../../support/git.ts';
import { executable } from '../../support/sandbox.ts';
import { sweep } from '../../support/sweep.ts';

// Kills agenthooks and its child at the step that $KILL_AT numbers. The hooks have steps, and so has each git call: before and after.
const step = `echo >> "$OUT/steps"; [ $(wc -l < "$OUT/steps") -lt $KILL_AT ] || { rm "$OUT/armed" && kill -9 $PPID $$; } || true`;
const steppingGit = `#!/bin/sh
# Those calls are the shim's. Without its look-ahead, the executable makes every call itself.
[ "$1" = --no-optional-locks ] && exit 1
[ "$1" = config ] && exec /usr/bin/git "$@"
${step}
/usr/bin/git "$@"; status=$?
${step}
exit $status
`;

async function arrange(hooks) {
  const repo = await createRepository(hooks);
  const reset = async () => {
    for (const name of ['merges.txt', 'link']) rmSync(repo.path(name), { force: true });
    repo.write('merges.txt', lines('bad', 'two'));
    repo.write('conflicts.txt', 'bad\n');
    repo.write('gone/deleted.txt', 'bad\n');
    repo.write('link', 'a file');
    await repo.git('add', '-A');
    repo.write('merges.txt', lines('bad', 'unstaged'), 0o600);
    repo.write('conflicts.txt', 'bad, and more\n');
    for (const name of ['gone', 'link']) rmSync(repo.path(name), { recursive: true });
    symlinkSync('nowhere', repo.path('link'));
    return snapshot(repo.root);
  };
  const expectRecovery = async (before, moment) => {
    expect(await repo.run('git', ['hook', 'run', 'prepare-commit-msg']), moment).toMatchObject({ exitCode: 0 });
    const withFix = { ...before, 'merges.txt': { mode: 0o600, content: lines('good', 'unstaged') } };
    expect([before, withFix], moment).toContainEqual(snapshot(repo.root));
    expect(await repo.git('diff', '--cached'), moment).not.toMatch(/unstaged|and more|nowhere/);
    expect(repo.exists('.git/agenthooks/backup'), moment).toBe(false);
  };
  return { repo, reset, expectRecovery };
}

test('SIGKILL around each git call and inside each hook loses nothing', async () => {
  const { repo, reset, expectRecovery } = await arrange({
    fixer: { ...fixer, run: `${step}; ${fixBad}; ${step}` },
    check: { on: 'pre-commit', run: step },
  });
  // Git puts its exec path first on the PATH of hooks.
  repo.write(repo.note('bin/git'), steppingGit, 0o755);
  let killAt = 1;
  for (; ; killAt += sweep({ whole: 1, quick: 4 })) {
    const before = await reset();
    for (const name of ['steps', 'armed']) repo.write(repo.note(name), '');
    // The last kill comes when git has made the commit, so the round after it has nothing new.
    const { failed } = await repo.commit(['--allow-empty'], {
      env: { GIT_EXEC_PATH: repo.note('bin'), KILL_AT: String(killAt) },
    });
    if (!failed) break;
    await expectRecovery(before, `step ${killAt}`);
  }
  expect(killAt).toBeGreaterThan(12);
  expect(await repo.show('HEAD:merges.txt')).toBe(lines('good', 'two'));
});

test.runIf(hasProgram('strace')).each(sweep({ whole: ['link', 'rename', 'unlink'], quick: ['link'] }))(
  'SIGKILL at each %s of hiding and restoring loses nothing',
  async (call) => {
    const { repo, reset, expectRecovery } = await arrange({ fixer });
    let killAt = 1;
    for (; ; killAt += call === 'unlink' ? 2 : 1) {
      const before = await reset();
      const calls = `/^${call}(at2?)?$`;
      const strace = ['-o', '/dev/null', `--trace=${calls}`, `--inject=${calls}:signal=KILL:when=${killAt}`];
      const result = await repo.run('strace', [
        ...strace,
        executable,
        'run',
        '--provider',
        'git',
        '--event',
        'pre-commit',
      ]);
      if (result.signal !== 'SIGKILL') {
        expect(result).toMatchObject({ exitCode: 0 });
        break;
      }
      await expectRecovery(before, `${call} ${killAt}`);
    }
    expect(killAt).toBeGreaterThan(2);
  },
);
