import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { createRepository, fixer, lines } from '../../support/git.ts';

/** Git puts its exec path first on the PATH of hooks. `instead` runs in place of the shim's `git status`. */
async function arrange(instead = '') {
  const repo = await createRepository({ fixer });
  const git = `#!/bin/sh
echo "$*" >> "$OUT/calls"
if [ "$1 $2" = '--no-optional-locks status' ]; then :; ${instead}
fi
exec /usr/bin/git "$@"
`;
  repo.write(repo.note('bin/git'), git, 0o755);
  await repo.stage('half\nstaged.txt', lines('bad', 'two'), lines('bad', 'unstaged'));
  const commit = () => repo.commit([], { env: { GIT_EXEC_PATH: repo.note('bin') } });
  const expectOnlyStagedWorkCommitted = async () => {
    expect(await repo.show('HEAD:half\nstaged.txt')).toBe(lines('good', 'two'));
    expect(repo.read('half\nstaged.txt')).toBe(lines('good', 'unstaged'));
  };
  const countStatusCalls = () => repo.readNote('calls').match(/\bstatus\b/g).length;
  return { repo, commit, expectOnlyStagedWorkCommitted, countStatusCalls };
}

test("the shim's listing is the only one that a commit needs, time after time", async () => {
  const { repo, commit, expectOnlyStagedWorkCommitted, countStatusCalls } = await arrange();
  expect(await commit()).toMatchObject({ exitCode: 0 });
  await expectOnlyStagedWorkCommitted();
  await repo.stage('next.txt', 'bad\n');
  expect(await commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:next.txt')).toBe('good\n');
  expect(countStatusCalls()).toBe(2);
});

test.each([
  ['fails', 'echo fatal >&2; exit 128'],
  ['is cut off', '/usr/bin/git "$@" | head -c 20; kill -9 $PPID; exit'],
])('when that listing %s, the executable makes its own', async (_, instead) => {
  const { commit, expectOnlyStagedWorkCommitted, countStatusCalls } = await arrange(instead);
  const { exitCode, stderr } = await commit();
  expect(exitCode).toBe(0);
  expect(stderr).not.toContain('fatal');
  await expectOnlyStagedWorkCommitted();
  expect(countStatusCalls()).toBe(2);
});

test('a listing whose flags stop between two entries is not used', async () => {
  const repo = await createRepository({ fixer }, { 'a.txt': '' });
  await repo.stage('z.txt', lines('bad', 'two'));
  await repo.git('update-index', '--assume-unchanged', 'z.txt');
  repo.write('z.txt', lines('bad', 'unstaged'));
  const git = `#!/bin/sh
[ "$1" = ls-files ] && mkdir "$OUT/cut" 2>/dev/null && printf 'H a.txt\\000' && exit 1
exec /usr/bin/git "$@"
`;
  repo.write(repo.note('bin/git'), git, 0o755);
  expect(await repo.commit([], { env: { GIT_EXEC_PATH: repo.note('bin') } })).toMatchObject({ exitCode: 0 });
  expect(repo.exists(repo.note('cut'))).toBe(true);
  expect([await repo.show('HEAD:z.txt'), repo.read('z.txt')]).toEqual([
    lines('good', 'two'),
    lines('good', 'unstaged'),
  ]);
});

test("a mark of the last run that is not ours to read or write, as after another user's commit, stops nothing", async () => {
  const { repo, expectOnlyStagedWorkCommitted } = await arrange();
  repo.write('.git/agenthooks/last-run', 'another', 0o000);
  // Root reads and writes anything, unless it gives that up.
  const asPlainUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];
  const result = await repo.run(asPlainUser[0], [...asPlainUser.slice(1), 'git', 'commit', '-qm', 'Test']);
  expect(result).toMatchObject({ exitCode: 0 });
  await expectOnlyStagedWorkCommitted();
});

test('a listing made while another run had work hidden is not used', async () => {
  const repo = await createRepository({
    fixer,
    // In the other run, it lets the listing be made.
    check: { on: 'pre-commit', run: '[ -z "$IS_OTHER" ] || /usr/bin/git $IS_OTHER > "$OUT/listing"' },
  });
  await repo.stage('half.txt', lines('good', 'two'), lines('good', 'unstaged'));
  // The whole shim, with an executable that starts only once the other run has come and gone.
  const shim = repo.read('.git/hooks/pre-commit');
  const slowShim = shim.replace(
    'look_ahead | run_ours "$@"',
    'look_ahead > "$OUT/ahead"; run_ours "$@" < "$OUT/ahead"',
  );
  expect(slowShim).not.toBe(shim);
  repo.write('.git/hooks/pre-commit', slowShim, 0o755);
  const git = `#!/bin/sh
[ "$1 $2" = '--no-optional-locks status' ] || exec /usr/bin/git "$@"
IS_OTHER="$*" agenthooks run --provider git --event pre-commit && cat "$OUT/listing"
`;
  repo.write(repo.note('bin/git'), git, 0o755);
  expect(await repo.commit([], { env: { GIT_EXEC_PATH: repo.note('bin') } })).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('ahead')).toMatch(/\b1 A\. .* half\.txt\0\0flags\0/);
  expect(await repo.show('HEAD:half.txt')).toBe(lines('good', 'two'));
  expect(repo.read('half.txt')).toBe(lines('good', 'unstaged'));
});

test('the spent backup is deleted, along with one that an earlier commit left', async () => {
  const { repo, commit } = await arrange();
  repo.write('.git/agenthooks/spent-earlier/original/file', '');
  expect(await commit()).toMatchObject({ exitCode: 0 });
  const listBackups = () => readdirSync(repo.path('.git/agenthooks')).filter((name) => /^(spent|backup)/.test(name));
  await vi.waitFor(() => expect(listBackups()).toEqual([]), { timeout: 60_000 });
});
