import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { listFiles } from '../../../support/git.ts';
import { createPushable, gate, passed, refused } from './support.ts';

test('an uncommitted fix does not pass a broken commit, and an uncommitted break does not fail a good one', async () => {
  const repo = await createPushable();
  await repo.diverge('src/a.txt', 'broken', 'good');
  const id = (await repo.git('rev-parse', 'HEAD')).slice(0, 7);
  expect(await repo.pushUntouched()).toMatchObject(refused(`judged commit ${id} \\(main\\), in a scratch checkout`));
  await repo.diverge('src/a.txt', 'mended', 'broken');
  expect(await repo.pushUntouched()).toMatchObject({ exitCode: 0, all: expect.not.stringContaining('judged') });
  expect(new Set(repo.places()).size).toBe(1);
});

test('a fix that is only staged, or that git was told not to look at, does not pass either', async () => {
  const repo = await createPushable();
  await repo.diverge('src/a.txt', 'broken', 'good');
  for (const flag of ['assume-unchanged', 'skip-worktree']) {
    await repo.git('update-index', `--${flag}`, 'src/a.txt');
    expect(await repo.push(), flag).toMatchObject(refused(/scratch checkout/));
    await repo.git('update-index', `--no-${flag}`, 'src/a.txt');
  }
  await repo.git('add', '-A');
  expect(await repo.pushUntouched()).toMatchObject(refused(/scratch checkout/));
});

test('a file that was never added does not pass the commit that needs it', async () => {
  const repo = await createPushable({ gate: { ...gate, files: '*.sh', run: 'sh main.sh' } });
  await repo.diverge('main.sh', '. ./helper.sh');
  repo.write('helper.sh', 'true');
  expect(await repo.push()).toMatchObject(refused(/helper\.sh.*scratch checkout/s));
  await repo.commitAll();
  expect(await repo.push()).toMatchObject(passed);
});

test('a hook runs in the worktree while that matches in all that it covers or names', async () => {
  const repo = await createPushable(
    { gate: { ...gate, files: '*.txt', run: 'sh check.sh' } },
    { 'check.sh': gate.run },
  );
  await repo.diverge('src/a.txt', 'broken');
  repo.write('notes.md', 'uncommitted');
  expect(await repo.push()).toMatchObject(refused(/judged commit \w+ \(main\), in the worktree/));
  expect([repo.places(), repo.listKept()]).toEqual([[repo.root], []]);
  repo.write('check.sh', 'true');
  expect(await repo.push()).toMatchObject(refused(/scratch checkout/));
});

test('each pushed branch is judged, whatever is checked out, with its own files and lines', async () => {
  const record = {
    on: 'pre-push',
    run: 'echo {branch} $(git branch --show-current) {files} $(cut -d" " -f3) >> "$OUT/seen"',
  };
  const repo = await createPushable({ gate, record });
  for (const branch of ['fine', 'broken']) {
    await repo.git('switch', '-qc', branch, 'main');
    await repo.diverge(`src/${branch}.txt`, branch);
  }
  await repo.git('switch', '-q', 'main');
  expect(await repo.pushUntouched(['fine', 'broken', 'fine:copy'])).toMatchObject(refused(/commit \w+ \(broken\)/));
  expect(repo.readNote('seen').split('\n').sort()).toEqual([
    '',
    'broken broken src/broken.txt refs/heads/broken',
    'fine fine src/fine.txt refs/heads/fine refs/heads/copy',
  ]);
  expect(await repo.push(['fine'])).toMatchObject(passed);
});

test('a pushed file that is deleted in the worktree is still checked', async () => {
  const repo = await createPushable({ gate: { ...gate, run: '! grep broken {files}' } });
  await repo.diverge('src/b.txt', 'broken');
  rmSync(repo.path('src/b.txt'));
  expect(await repo.push()).toMatchObject(refused(/broken/));
});

test('a deletion, and a tag or a new branch on pushed commits, give a check nothing to judge', async () => {
  const repo = await createPushable({ gate }, { 'src/a.txt': 'broken' });
  await repo.git('tag', '-am', 'Tag', 'v1');
  await repo.git('tag', 'blob', 'HEAD:src/a.txt');
  for (const ref of ['main:old', ':old', 'v1', 'blob', 'main'])
    expect(await repo.push([ref]), ref).toMatchObject(passed);
  expect(repo.places()).toEqual([]);

  await repo.diverge('src/b.txt', 'new');
  await repo.git('tag', '-am', 'Tag', 'v2');
  expect(await repo.push(['v2'])).toMatchObject(refused(/broken/));
  await repo.diverge('src/a.txt', 'mended');
  expect(await repo.push(['main', 'v2', ':v1'])).toMatchObject(passed);
  expect(repo.places()).toHaveLength(2);
});

test.each([
  { deny: 'Not today.' },
  { ask: 'Not today.' },
  { inPlace: true, run: 'grep -q delete && echo Not today. && false' },
])('%j still sees a deletion', async (action) => {
  const repo = await createPushable({ gate, rule: { on: 'pre-push', ...action } });
  await repo.git('push', '-q', '--no-verify', 'origin', 'main:old');
  expect(await repo.push([':old'])).toMatchObject(refused(/Not today/));
  expect(repo.places()).toEqual([]);
});

test('inPlace judges the worktree, and a failure says so', async () => {
  const repo = await createPushable({ gate: { ...gate, inPlace: true } });
  await repo.diverge('src/a.txt', 'fine', 'broken');
  expect(await repo.push()).toMatchObject(refused(/judged the worktree as it stands.*inPlace/));
  await repo.diverge('src/a.txt', 'broken', 'fine');
  expect(await repo.push()).toMatchObject({ exitCode: 0, all: expect.not.stringContaining('judged') });
  expect(repo.listKept()).toEqual([]);
});

test("a fixer's changes reach neither the dirty worktree nor the checks", async () => {
  const fixer = { on: 'pre-push', fix: true, run: 'echo fixed > src/a.txt' };
  const repo = await createPushable({ fixer, gate });
  await repo.diverge('src/a.txt', 'broken', 'mine');
  expect(await repo.pushUntouched()).toMatchObject(refused(/✗ gate.*neither the commit nor your worktree/s));
  await repo.git('checkout', '.');
  expect(await repo.push()).toMatchObject(refused(/✗ gate/));
});

test('dir and module hooks get the commit, and a module that it lacks comes from the worktree', async () => {
  const module = `import { readFileSync } from 'node:fs';
export default ({ root, files }) => ({ decision: 'deny', reason: 'Saw ' + files.map((file) => readFileSync(root + '/' + file)) });`;
  const repo = await createPushable(
    {
      each: { on: 'pre-push', dir: 'src', run: 'cat {files} > "$OUT/seen"' },
      own: { on: 'pre-push', module: 'own.mjs' },
    },
    { 'own.mjs': module },
  );
  await repo.diverge('src/a.txt', 'committed', 'uncommitted');
  repo.write('own.mjs', 'export default () => ({});');
  expect(await repo.push()).toMatchObject(refused(/Saw committed/));
  expect(repo.readNote('seen')).toBe('committed');
  await repo.git('rm', '-qf', 'own.mjs');
  await repo.git('commit', '-qm', 'Remove');
  repo.write('own.mjs', module);
  expect(await repo.push()).toMatchObject(refused(/Saw committed/));
});

test('a cached pass counts for the content that earned it, wherever that was', async () => {
  const repo = await createPushable({ gate: { ...gate, on: ['pre-commit', 'pre-push'], files: '*.txt', cache: true } });
  await repo.stage('src/a.txt', 'fine');
  await repo.commit();
  repo.write('src/a.txt', 'broken');
  expect(await repo.push()).toMatchObject({ exitCode: 0, all: expect.stringContaining('cached') });
  await repo.diverge('src/a.txt', 'broken', 'fine');
  expect(await repo.push()).toMatchObject(refused(/scratch checkout/));
});

test('a background hook judges the commit too', async () => {
  const repo = await createPushable({ gate: { ...gate, async: true } });
  await repo.diverge('src/a.txt', 'broken', 'good');
  expect(await repo.push()).toMatchObject(passed);
  const listJobs = async () => JSON.parse((await repo.agenthooks(['job', 'list', '--json'])).stdout);
  await vi.waitFor(async () => expect(await listJobs()).toMatchObject([{ status: 'failed' }]), { timeout: 60_000 });
  const [{ id }] = await listJobs();
  expect((await repo.agenthooks(['job', 'output', id])).stdout).toMatch(/a\.txt:broken.*scratch checkout/s);
});

test('a typed run judges HEAD as a push would, and with --all-files the worktree', async () => {
  const repo = await createPushable();
  await repo.diverge('src/a.txt', 'broken', 'good');
  await repo.git('push', '-q', '--no-verify');
  expect(await repo.agenthooks(['run', 'pre-push'], { all: true })).toMatchObject(refused(/scratch checkout/));
  expect(await repo.agenthooks(['run', 'pre-push', '--all-files'])).toMatchObject(passed);
});

test('a sparse checkout stays sparse, and follows the worktree when that changes', async () => {
  const hooks = { list: { on: 'pre-push', run: listFiles }, look: { on: 'pre-push', run: 'ls -d */ > "$OUT/seen"' } };
  const repo = await createPushable(hooks);
  await repo.diverge('far/b.txt', 'far');
  await repo.git('sparse-checkout', 'set', 'src');
  await repo.diverge('src/a.txt', 'committed', 'uncommitted');
  expect(await repo.pushUntouched()).toMatchObject(passed);
  expect([repo.takeListed(), repo.readNote('seen')]).toEqual([['src/a.txt'], 'src/\n']);
  await repo.git('sparse-checkout', 'disable');
  await repo.diverge('src/a.txt', 'again', 'uncommitted');
  expect(await repo.push()).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('far/\nsrc/\n');
  await repo.git('sparse-checkout', 'set', 'src');
  await repo.diverge('src/a.txt', 'once more', 'uncommitted');
  expect(await repo.push()).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('src/\n');
});

test('a branch that is not the project, such as gh-pages, leaves the hook in the worktree, which is said', async () => {
  const repo = await createPushable();
  const tree = (await repo.run('git', ['mktree'], { input: '' })).stdout;
  const pages = await repo.git('commit-tree', '-m', 'Pages', tree);
  const said = expect.stringMatching(/judged the worktree.*shares no history/);
  expect(await repo.push([`${pages}:refs/heads/gh-pages`])).toMatchObject({ exitCode: 0, all: said });
});
