import { expect, test } from 'vitest';
import { createRepository, fixBad, fixer, killWithWatcher, lines, pause } from '../../support/git.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

const kill = 'kill -9 $PPID';
const withFixer = (run) => createRepository({ fixer: { ...fixer, run } }, { 'a.txt': 'one\n' });
const nextHook = (repo) => repo.run('git', ['hook', 'run', 'prepare-commit-msg']);

test.each([
  ['SIGINT', []],
  ['SIGHUP', []],
  ['SIGINT', ['-a']],
])('%s during a fixer that has emptied the file, under commit %j, gives every byte back', async (signal, args) => {
  const repo = await withFixer(`: > a.txt; ${pause}`);
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  const commit = repo.commit(args, { detached: true });
  await repo.waitForNote('started');
  process.kill(-commit.pid, signal);
  expect(await commit).toMatchObject({ failed: true });
  expect(repo.read('a.txt')).toBe('unstaged\n');
  expect(await repo.show(':a.txt')).toBe('staged\n');
  expect(repo.exists('.git/index.lock')).toBe(false);
});

test('after SIGKILL, a fix on the line of the unstaged edit gives way to it', async () => {
  const repo = await withFixer(`${fixBad}; ${kill}`);
  await repo.stage('a.txt', 'bad\n', 'bad, and more\n');
  expect(await repo.commit()).toMatchObject({ failed: true });
  expect((await nextHook(repo)).stderr).toContain('a.txt');
  expect(repo.read('a.txt')).toBe('bad, and more\n');
});

test('a fixer is stopped when its run is killed', async () => {
  const repo = await withFixer(`echo $$ > "$OUT/pid"; ${kill}; ${pause}`);
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  await repo.commit();
  const pid = Number(repo.readNote('pid'));
  await waitUntil(() => !isRunning(pid));
});

test('a fixer and its child are stopped even if their environment is hidden, as on macOS', async () => {
  const script = 'trap "" TERM; sleep 600 & echo $PPID $$ $! >"$0.part"; mv "$0.part" "$0"; wait';
  // More output than a pipe holds: once it has been read, the run has told its watcher of this process.
  const repo = await withFixer(`yes | head -c 200000; exec env -i PATH=/usr/bin:/bin sh -c '${script}' "$OUT/pids"`);
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  const commit = repo.commit();
  await repo.waitForNote('pids');
  const [run, ...pids] = repo.readNote('pids').split(' ').map(Number);
  process.kill(run, 'SIGKILL');
  await commit;
  await waitUntil(() => !pids.some(isRunning));
});

test('a fixer that outlives SIGKILL is ended before the work comes back', async () => {
  const repo = await withFixer(`echo $$ > "$OUT/pid"; trap '' TERM; ${kill}; ${pause}; echo late > a.txt`);
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  await repo.commit();
  await repo.waitForNote('started');
  await nextHook(repo);
  await waitUntil(() => !isRunning(repo.readNote('pid')));
  expect(repo.read('a.txt')).toBe('unstaged\n');
});

test.each([
  ['merges with', lines('later', 'two'), lines('later', 'unstaged')],
  ['never overwrites', lines('one', 'later'), lines('one', 'later')],
])('recovery %s an edit made since the crash, and keeps the original', async (_, edit, result) => {
  const repo = await withFixer(killWithWatcher);
  await repo.stage('a.txt', lines('one', 'two'), lines('one', 'unstaged'));
  await repo.commit();
  expect(await repo.status()).toBe('M  a.txt');
  repo.write('a.txt', edit);
  const { stderr } = await nextHook(repo);
  expect(repo.read('a.txt')).toBe(result);
  expect(repo.readNamed(stderr)).toEqual([lines('one', 'unstaged')]);
});

test('commit -a stops when it recovers work, which git had not seen when it chose what to commit', async () => {
  const repo = await withFixer(`[ -z "$CRASH" ] || { ${killWithWatcher}; }`);
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  await repo.commit([], { env: { CRASH: '1' } });
  expect(await repo.commit(['-a'])).toMatchObject({ exitCode: 1 });
  expect(await repo.commit(['-a'])).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:a.txt')).toBe('unstaged\n');
});

test('after SIGKILL, a commit with --no-verify brings the work back, and does not commit it', async () => {
  const repo = await createRepository({ check: { on: 'pre-commit', run: killWithWatcher } });
  await repo.stage('a.txt', 'staged\n', 'unstaged\n');
  expect(await repo.commit()).toMatchObject({ failed: true });
  expect(await repo.commit(['--no-verify'])).toMatchObject({ exitCode: 0 });
  expect([await repo.show('HEAD:a.txt'), repo.read('a.txt')]).toEqual(['staged\n', 'unstaged\n']);
});
