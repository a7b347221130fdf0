import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test, vi } from 'vitest';
import { createCaller } from '../../../support/agent-events.ts';
import { createRepository } from '../../../support/git.ts';
import { createSandbox } from '../../../support/sandbox.ts';

const count = 'echo "$PWD" >> "$OUT/runs"';
const types = { on: ['stop', 'pre-commit', 'pre-push'], files: '*.ts', run: count, cache: true };

async function arrange(settings = {}, files = {}) {
  const repo = await createRepository({ types: { ...types, ...settings } }, { 'a.ts': 'a', 'b.ts': 'b', ...files });
  repo.write(repo.note('runs'), '');
  const runs = () => repo.readNote('runs').split('\n').slice(0, -1);
  const check = (paths = ['a.ts'], env = {}) => repo.agenthooks(['run', 'pre-commit', '--files', ...paths], { env });
  const reruns = async (...args) => {
    const before = runs().length;
    await check(...args);
    return runs().length > before;
  };
  return { ...repo, runs, check, reruns };
}

test('a check is paid for once across stop, commit and push', async () => {
  const repo = await arrange();
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  const agent = createCaller(repo);
  await agent.prompt();
  repo.write('new.ts', 'new');
  rmSync(repo.path('b.ts'));
  expect(await agent.stop()).toEqual({});
  await repo.git('add', '-A');
  expect(await repo.commit()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/✓ types .* cached/) });
  expect((await repo.run('git', ['push', repo.note('remote'), 'main'])).stderr).toMatch(/✓ types .* cached/);
  await agent.prompt();
  repo.write('new.ts', 'new');
  repo.write('a.ts', 'edited');
  expect(await repo.reruns()).toBe(true);
  expect(await agent.stop()).toEqual({});
  expect(repo.runs()).toHaveLength(2);
  const log = (await repo.agenthooks(['log'])).stdout;
  expect(log.match(/(?<=types )\w+/g)).toEqual(['passed', 'cached', 'cached', 'passed', 'cached']);
});

test('any change to a covered file runs it again, and no other change does', async () => {
  const files = { '.gitignore': 'ignored.ts', 'check.sh': count, target: '1', 'hidden.ts': '1' };
  const repo = await arrange({ run: 'sh ./check.sh', exclude: 'vendor' }, files);
  await repo.git('update-index', '--assume-unchanged', 'hidden.ts');
  await repo.git('init', '-q', 'nested');
  await repo.check();
  const changes = {
    'an edit outside the event': () => repo.write('b.ts', 'c'),
    'an untracked file': () => repo.write('deep/new\n.ts', ''),
    'a mode': () => chmodSync(repo.path('b.ts'), 0o755),
    'a rename': () => renameSync(repo.path('b.ts'), repo.path('c.ts')),
    'a deletion': () => rmSync(repo.path('c.ts')),
    'a symlink': () => symlinkSync('target', repo.path('link.ts')),
    "a symlink's target": () => repo.write('target', '2'),
    'a file that git does not look at': () => repo.write('hidden.ts', '2'),
    'a nested clone': () => repo.write('nested/inner.ts', '1'),
    'a submodule': async () => {
      await repo.git('-C', 'nested', 'commit', '-q', '--allow-empty', '-m', 'First');
      await repo.git('add', 'nested');
      repo.write('nested/inner.ts', '2');
    },
    'the script': () => repo.write('check.sh', `${count}\n`),
  };
  for (const [name, change] of Object.entries(changes)) {
    await change();
    expect([await repo.reruns(), await repo.reruns()], name).toEqual([true, false]);
  }
  for (const name of ['notes.md', 'ignored.ts', 'vendor/x.ts', 'a.ts']) repo.write(name, 'a');
  expect(await repo.reruns()).toBe(false);
  expect(await repo.reruns(['ignored.ts'])).toBe(true);
});

test('at commit, a partly staged file counts with its staged content', async () => {
  const repo = await arrange({ run: `${count}; ! grep bad a.ts` });
  await repo.stage('a.ts', 'bad', 'good');
  expect(await repo.check()).toMatchObject({ exitCode: 0 });
  expect(await repo.commit()).toMatchObject({ exitCode: 1 });
  await repo.stage('a.ts', 'good', 'bad');
  expect(await repo.commit()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('cached') });
  expect(await repo.check()).toMatchObject({ exitCode: 1 });
});

test('the command, its variables and its placeholders are part of the key', async () => {
  const run = `${count}; : {files} {branch} "$MODE"`;
  const repo = await arrange({ run });
  await repo.check();
  expect(await repo.reruns(['a.ts'], { UNRELATED: '1' })).toBe(false);
  expect(await repo.reruns(['a.ts'], { MODE: 'strict' })).toBe(true);
  expect(await repo.reruns(['b.ts'])).toBe(true);
  await repo.git('switch', '-c', 'other');
  expect(await repo.reruns()).toBe(true);
  for (const change of [{ run, env: { A: '1' } }, { run: `${run} more` }]) {
    await repo.install({ hooks: { types: { ...types, ...change } } });
    expect([await repo.reruns(), await repo.reruns()]).toEqual([true, false]);
  }
});

test('each directory has its own pass', async () => {
  const repo = await arrange({ dir: 'packages/*' }, { 'packages/x/a.ts': '', 'packages/y/a.ts': '' });
  await repo.check(['packages/x']);
  await repo.check(['packages']);
  await repo.check(['packages/y']);
  expect(repo.runs()).toEqual([repo.path('packages/x'), repo.path('packages/y')]);
});

test.each([
  ['a failure', { run: `${count}; false` }],
  ['a crash', { run: `${count}; exit 127` }],
  ['a verdict', { run: `${count}; echo '{"message":"Mind."}'`, output: 'json' }],
  ['a run during which a file was edited', { run: `${count}; echo edit >> b.ts` }],
  ['a run during which an edit was taken back', { run: `${count}; printf x > b.ts; printf b > b.ts` }],
  ['a run during which a file appeared', { run: `${count}; touch new.ts` }],
])('%s is not cached', async (_, settings) => {
  const repo = await arrange(settings);
  await repo.check();
  await repo.git('clean', '-fq');
  if (repo.read('b.ts') !== 'b') repo.write('b.ts', 'b');
  expect(await repo.reruns()).toBe(true);
});

test('AGENTHOOKS_CACHE=0 runs it, and a failure then voids the pass', async () => {
  const repo = await arrange({ run: '[ ! -e "$OUT/broken" ]' });
  await repo.check();
  repo.write(repo.note('broken'), '');
  expect(await repo.check()).toMatchObject({ exitCode: 0 });
  expect(await repo.check(['a.ts'], { AGENTHOOKS_CACHE: '0' })).toMatchObject({ exitCode: 1 });
  expect(await repo.check()).toMatchObject({ exitCode: 1 });
});

test('the command learns nothing of the event but its placeholders', async () => {
  const repo = await arrange({ run: 'echo "[$(cat)$*$AGENTHOOKS_EVENT$AGENTHOOKS_PROVIDER]" {1} > "$OUT/seen"' });
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  await repo.git('push', repo.note('remote'), 'main');
  expect(repo.readNote('seen')).toBe(`[] ${repo.note('remote')}\n`);
});

test('a background check uses the cache, and says so in its log', async () => {
  const repo = await arrange({ on: ['pre-commit', 'post-commit'], async: true });
  await repo.stage('a.ts', 'edited');
  await repo.check();
  await repo.commit(['--no-verify']);
  const listJobs = async () => JSON.parse((await repo.agenthooks(['job', 'list', '--json'])).stdout);
  await vi.waitFor(async () => expect(await listJobs()).toMatchObject([{ status: 'done' }]), { timeout: 60_000 });
  const [{ id }] = await listJobs();
  expect((await repo.agenthooks(['job', 'output', id])).stdout).toContain('Cached');
  expect(repo.runs()).toHaveLength(1);
});

test('it just runs without a store, past the size limit, with a name that is not UTF-8, and outside git', async () => {
  const repo = await arrange();
  const expectTwoRuns = async (env = {}) =>
    expect([await repo.reruns(['a.ts'], env), await repo.reruns(['a.ts'], env)]).toEqual([true, true]);
  await expectTwoRuns({ AGENTHOOKS_HOME: '/dev/null/state' });
  await expectTwoRuns({ AGENTHOOKS_TEST_LIMITS: 'cacheBytes=1' });
  if (process.platform === 'linux') {
    writeFileSync(Buffer.from(repo.path('\xff.ts'), 'latin1'), '');
    await expectTwoRuns();
  }
  rmSync(repo.path('.git'), { recursive: true });
  await expectTwoRuns();
});

test('old passes are pruned', async () => {
  const repo = await arrange();
  await repo.check();
  const database = new DatabaseSync(`${repo.state}/state.db`);
  database.exec('UPDATE cached_passes SET at = 0; DELETE FROM chores');
  database.close();
  // The first run prunes, before or after it looks at the cache.
  expect([await repo.reruns(), await repo.reruns()].toSorted()).toEqual([false, true]);
});

test.each([
  [{ fix: true }, 'checks only'],
  [{ files: undefined }, 'needs "files"'],
  [{ run: undefined, module: 'check.ts' }, '"run" only'],
  [{ on: ['pre-commit', 'commit-msg'] }, 'on commit-msg depends on more than files'],
  [{ on: 'pre-edit' }, 'on pre-edit depends on more than files'],
])('cache is refused with %j', async (settings, message) => {
  const sandbox = await createSandbox();
  await expect(sandbox.install({ hooks: { types: { ...types, ...settings } } })).rejects.toThrow(message);
});
