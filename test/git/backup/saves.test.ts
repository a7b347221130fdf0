import { expect, test } from 'vitest';
import { readCheckpointed, readCheckpoints } from '../../support/checkpoints.ts';
import { createRepository, fixBad, fixer, lines, pause } from '../../support/git.ts';

const [staged, unstaged] = [lines('bad', 'two'), lines('bad', 'unstaged')];
const counted = `echo >> "$OUT/runs"; ${fixBad}`;

/** Starts a commit whose fixer pauses, saves a.txt meanwhile, and lets it go on. */
async function saveDuringFixer(repo, text, commit = () => repo.commit()) {
  const running = commit();
  await repo.waitForNote('started');
  repo.write('a.txt', text);
  repo.write(repo.note('proceed'), '');
  return running;
}

test.each([
  ['with a new line', `${unstaged}typed\n`],
  ['as it was', unstaged],
  ['with a new blank line', `${unstaged}\n`],
])('a buffer that is saved %s while a fixer runs stops the commit, and stays', async (_, buffer) => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${pause}; ${fixBad}` } }, { 'a.txt': 'one\n' });
  await repo.stage('a.txt', staged, unstaged);
  const { exitCode, stderr } = await saveDuringFixer(repo, buffer);
  expect(exitCode).toBe(1);
  expect(stderr).toContain('a.txt was saved while the fixers ran');
  expect(repo.read('a.txt')).toBe(buffer.replace('bad', 'good'));
  expect([await repo.show('HEAD:a.txt'), await repo.show(':a.txt')]).toEqual(['one\n', staged]);

  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.read('a.txt')).toBe(buffer.replace('bad', 'good'));
});

test.each([
  ['a deleted line', 'bad\nkeep\ndrop\nend\n', 'bad\nkeep\nend\n'],
  ['white space', 'bad\n1\n2\nx\n', 'bad\n1\n2\n  x\n'],
  ['a change of order', 'bad\n1\n2\nx\ny\n', 'bad\n1\n2\ny\nx\n'],
  ['binary', 'bad\0one', 'bad\0two'],
])('a save is noticed when the unstaged change is %s', async (_, inIndex, buffer) => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${pause}; ${fixBad}` } });
  await repo.stage('a.txt', inIndex, buffer);
  expect(await saveDuringFixer(repo, buffer)).toMatchObject({ exitCode: 1 });
  expect([await repo.show(':a.txt'), repo.read('a.txt')]).toEqual([inIndex, buffer.replace('bad', 'good')]);
});

test('a save is noticed after a formatter has reflowed it', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${pause}; perl -0pi -e 's/\\s+/ /g' {files}` } });
  await repo.stage('a.txt', 'one\ntwo\n', 'one\ntwo\ntwo\n');
  expect(await saveDuringFixer(repo, 'one\ntwo\ntwo\n')).toMatchObject({ exitCode: 1 });
  expect(await repo.show(':a.txt')).toBe('one\ntwo\n');
});

test('under commit -p, with a check that fails, the saved line is in the file', async () => {
  const repo = await createRepository(
    { fixer: { ...fixer, run: `${pause}; ${fixBad}` }, check: { on: 'pre-commit', run: 'false' } },
    { 'a.txt': `one\n${'\n'.repeat(9)}two\n` },
  );
  const buffer = `bad\n${'\n'.repeat(9)}unstaged\n`;
  repo.write('a.txt', buffer);
  const pick = () => repo.commit(['-p'], { input: 'y\nn\n' });
  expect(await saveDuringFixer(repo, `${buffer}typed\n`, pick)).toMatchObject({ exitCode: 1 });
  expect(repo.read('a.txt')).toBe(`${buffer.replace('bad', 'good')}typed\n`);
});

test('under commit -p, a save that passes for a fix and conflicts is in the checkpoint that is named', async () => {
  const repo = await createRepository(
    { fixer: { ...fixer, run: 'cat "$OUT/save" > a.txt' }, check: { on: 'pre-commit', run: 'false' } },
    { 'a.txt': `one\n${'\n'.repeat(9)}two\n` },
  );
  repo.write('a.txt', `first\n${'\n'.repeat(9)}two\nunstaged\n`);
  const reloaded = `first\n${'\n'.repeat(9)}two\ntyped\n`;
  repo.write(repo.note('save'), reloaded);
  const { stderr } = await repo.commit(['-p'], { input: 'y\nn\n' });
  expect(repo.readNamed(stderr)).toContain(reloaded);
  expect(repo.read('a.txt')).toContain('unstaged');
});

test('a fix that the person has also made by hand is committed, after a second run has shown it to be one', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: counted } });
  await repo.stage('a.txt', staged, lines('good', 'unstaged'));
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect([await repo.show('HEAD:a.txt'), repo.read('a.txt')]).toEqual([
    lines('good', 'two'),
    lines('good', 'unstaged'),
  ]);
  expect(repo.readNote('runs')).toBe('\n\n');
});

test('a fix that has every word of the unstaged changes is committed, and the rest of them stay', async () => {
  const run = `perl -pi -e 's/var a/const a/; s/var b/let b/' {files}`;
  const repo = await createRepository({ fixer: { ...fixer, run } });
  const text = (a, b, test) => `${a} a\n\n${b} b\n\n\n\na ${test} b\n`;
  await repo.stage('a.txt', text('var', 'var', '<'), text('const', 'var', '>='));
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect([await repo.show('HEAD:a.txt'), repo.read('a.txt')]).toEqual([
    text('const', 'let', '<'),
    text('const', 'let', '>='),
  ]);
});

test.each([
  ['another hidden file', unstaged, fixBad],
  ['another hidden file, under a fixer that is not told its files', unstaged, 'perl -pi -e s/bad/good/ a.txt'],
  ['a wholly staged file', staged, fixBad],
])('a save of %s during the second run stops the commit', async (_, before, fix) => {
  const run = `[ ! -e "$OUT/ran" ] || cat "$OUT/save" > b.txt; touch "$OUT/ran"; ${fix}`;
  const repo = await createRepository({ fixer: { ...fixer, run } });
  await repo.stage('a.txt', staged, lines('good', 'unstaged'));
  await repo.stage('b.txt', staged, before);
  repo.write(repo.note('save'), `${before}typed\n`);
  const { exitCode, stderr } = await repo.commit();
  expect(exitCode).toBe(1);
  expect(stderr).toContain('b.txt was saved while the fixers ran');
  expect([await repo.show(':b.txt'), repo.read('b.txt')]).toEqual([staged, `${before}typed\n`]);
});

test('a save that the second run writes over is in the checkpoint that is named', async () => {
  const slow = `text=$(cat a.txt); [ ! -e "$OUT/ran" ] || { ${pause}; sleep 2; }; touch "$OUT/ran"`;
  const repo = await createRepository({ fixer: { ...fixer, run: `${slow}; echo "$text" | sed s/bad/good/ > a.txt` } });
  await repo.stage('a.txt', staged, lines('good', 'unstaged'));
  const save = `${lines('good', 'unstaged')}typed\n`;
  expect(repo.readNamed((await saveDuringFixer(repo, save)).stderr)).toEqual([save]);
});

test('a save that the fixer has staged itself is unstaged again', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${pause}; ${fixBad}; git add {files}` } });
  await repo.stage('a.txt', staged, unstaged);
  expect(await saveDuringFixer(repo, `${unstaged}typed\n`)).toMatchObject({ exitCode: 1 });
  expect([await repo.show(':a.txt'), repo.read('a.txt')]).toEqual([staged, `${lines('good', 'unstaged')}typed\n`]);
});

test('a fixer that writes something new each time is not taken for an editor', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: `${fixBad}; echo "$$" >> a.txt` } });
  await repo.stage('a.txt', 'bad\n1\n2\n3\n', 'bad, and more\n1\n2\n3\n');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(await repo.show('HEAD:a.txt')).toMatch(/^good\n1\n2\n3\n\d+\n$/);
});

test('a fix that has nothing of the unstaged changes runs once, and leaves one checkpoint that is free to age', async () => {
  const repo = await createRepository({ fixer: { ...fixer, run: counted } });
  await repo.stage('a.txt', staged, unstaged);
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('runs')).toBe('\n');
  expect(readCheckpoints(repo)).toMatchObject([{ pinned: false, files: [{ path: 'a.txt', content: unstaged }] }]);
});

test.each([
  ['partly', unstaged],
  ['wholly', staged],
])('a save of a %s staged file that a slow fixer writes over is in the checkpoint that is named', async (_, before) => {
  // The pause is the slow fixer's thinking, and no wait for anything.
  const slow = `text=$(cat a.txt); ${pause}; sleep 2; echo "$text" | sed s/bad/good/ > a.txt`;
  const repo = await createRepository({ fixer: { ...fixer, run: slow } });
  await repo.stage('a.txt', staged, before);
  const { exitCode, stderr } = await saveDuringFixer(repo, `${before}typed\n`);
  expect(exitCode).toBe(0);
  expect(await repo.show('HEAD:a.txt')).toBe(lines('good', 'two'));
  expect(repo.readNamed(stderr)).toEqual([`${before}typed\n`]);
});

test('what a second writer drops, by writing back what it read during the commit, is in a checkpoint', async () => {
  const repo = await createRepository({ reader: { on: 'pre-commit', run: 'cp a.txt "$OUT/read"' } });
  await repo.stage('a.txt', staged, unstaged);
  await repo.commit();
  repo.write('a.txt', repo.readNote('read'));
  const [{ id }] = JSON.parse((await repo.agenthooks(['checkpoint', 'list', 'a.txt', '--json'])).stdout);
  await repo.agenthooks(['checkpoint', 'restore', id]);
  expect(repo.read('a.txt')).toBe(unstaged);
  expect(readCheckpointed(repo, 'a.txt')).toContain(staged);
});

test('work is not merged into a file that was stashed while the checks ran', async () => {
  const repo = await createRepository(
    { stash: { on: 'pre-commit', run: 'git stash -q; false' } },
    { 'a.txt': lines('one', 'two') },
  );
  await repo.stage('a.txt', staged, unstaged);
  const { stderr } = await repo.commit();
  expect(repo.read('a.txt')).toBe(lines('one', 'two'));
  expect(repo.readNamed(stderr)).toEqual([unstaged]);
});

test('a check that edits a file and stages it still has its edit merged with the unstaged work', async () => {
  const repo = await createRepository({ old: { on: 'pre-commit', run: `${fixBad}; git add a.txt` } });
  await repo.stage('a.txt', staged, unstaged);
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect([await repo.show('HEAD:a.txt'), repo.read('a.txt')]).toEqual([
    lines('good', 'two'),
    lines('good', 'unstaged'),
  ]);
});
