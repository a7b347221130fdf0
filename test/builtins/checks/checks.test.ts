import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contextOf, createWorker, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { lines, snapshot } from '../../support/git.ts';
import { createChecked, listPlaces } from './support.ts';

const large = 'x\n'.repeat(260 * 1024);
const conflict = 'a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n';

test('each check names the file and line of what it refuses', async () => {
  const box = await createChecked({}, { 'docs/readme.txt': 'a\n' });
  box.write('program', 'echo\n', 0o755);
  symlinkSync('nowhere', box.path('dangling'));
  await box.stage({
    'a b.txt': conflict,
    'big.txt': large,
    'comment.json': '{\n// no\n}\n',
    'extra.json': '{}\n}\n',
    'twice.json': '{\n"a": 1,\n"a": 2\n}\n',
    'latin.json': Buffer.from('[\n"\xE9"]\n', 'latin1'),
    'alias.yml': 'a: &x 1\n---\nb: *x\n',
    'broken.yaml': 'a: 1\nb: c: d\n',
    'twice.yaml': 'a:\n  - b: 1\n    b: 2\n',
    'broken.toml': 'a = 1\npassword = hunter2\n',
    'script.sh': '#!/bin/sh\n',
  });
  // A Mac's disk cannot hold both spellings, but the index can.
  const blob = await box.git('rev-parse', 'HEAD:docs/readme.txt');
  box.write('Docs/other.txt', 'a\n');
  await box.git('-c', 'core.ignoreCase=false', 'update-index', '--add', '--cacheinfo', `100644,${blob},Docs/other.txt`);
  const results = await box.check();
  expect(listPlaces(results)).toEqual({
    'merge-conflict': ['a b.txt:2', 'a b.txt:6'],
    'large-files': ['big.txt'],
    'case-conflict': ['Docs/other.txt'],
    'valid-json': ['comment.json:2', 'extra.json:2', 'latin.json:2', 'twice.json:3'],
    'valid-yaml': ['alias.yml:3', 'broken.yaml:2', 'twice.yaml:3'],
    'valid-toml': ['broken.toml:2'],
    'broken-symlinks': ['dangling'],
    shebangs: ['program:1', 'script.sh:1'],
  });
  expect(JSON.stringify(results)).not.toContain('hunter2');
  expect(await box.commit()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('a b.txt:2: is a conflict'),
  });
});

test('files as people really have them raise no false alarm, and keep their bytes', async () => {
  const box = await createChecked({}, { 'old.txt': large, 'moved.txt': `a${large}` });
  await box.git('mv', 'moved.txt', 'elsewhere.txt');
  box.write('run.sh', '#!/bin/sh\n', 0o755);
  box.write('tool.bin', '\x7FELF\0 \n ', 0o755);
  symlinkSync('run.sh', box.path('link'));
  await box.stage({
    'old.txt': `${large}y\n`,
    'package-lock.json': `[${'1,\n'.repeat(200_000)}1]\n`,
    'break.md': 'one  \ntwo\n\nHeading\n=======\n',
    'windows.txt': 'a\r\nb\r\n',
    'empty.json': '',
    'bom.json': '\uFEFF{"//": 1, "//": 2}\r\n',
    'bom.toml': '\uFEFFbig = 9223372036854775807\r\n',
    'tsconfig.json': '{\n  // why\n  "a": [1,],\n}\n',
    'web/tsconfig.app.json': '/* all */ {}\n',
    '.vscode/settings.json': '// none\n',
    'any.jsonc': '{} // end\n',
    'stack.yaml': 'a: !Ref b\nc: !!python/name:x.y\n---\nd: &d {e: 1}\nf:\n  <<: *d\n  <<: *d\n',
    'chart/templates/pod.yaml': '{{- if .Values.a }}\na: {{ .Values.a }}\n{{- end }}\n',
    'lib.rs': '#![no_std]\n',
    'fix.patch': '@@ -1 +1 @@\n \n-a \r\n',
    'table.tsv': 'a\t\n',
    'wide.txt': Buffer.from('\uFEFFa \r\nb', 'utf16le'),
    'late.dat': `${'a \n'.repeat(5000)}\0`,
    'paper.pdf': '%PDF-1.4\n0000000000 65535 f \n%%EOF',
    '.gitignore': 'Icon\r\r\nbuild\n',
    '.gitattributes': '*.raw binary\n*.golden -whitespace\nguide.txt conflict-marker-size=32\n*.psd filter=lfs\n',
    'a.raw': 'a \r\nb\nc',
    'a.golden': 'a ',
    'guide.txt': conflict,
    'art.psd': large,
  });
  const before = snapshot(box.root);
  const { exitCode, stderr } = await box.commit();
  expect(exitCode, stderr).toBe(0);
  expect(listPlaces(await box.check(['--all-files', '--check']))).toEqual({});
  expect(snapshot(box.root)).toEqual(before);
});

test('a commit judges what is staged, and hides nothing unless there is something to fix', async () => {
  const box = await createChecked();
  await box.stage({ 'a.json': '[1]\n' }, { 'a.json': '[1, \n' });
  const stamp = () => statSync(box.path('a.json'), { bigint: true }).ctimeNs;
  let before = stamp();
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(stamp()).toBe(before);

  await box.stage({ 'a.json': '[2\n' }, { 'a.json': '[2]\n' });
  before = stamp();
  expect(await box.commit()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('a.json:2') });
  expect(stamp()).toBe(before);
  expect(await box.commit(['-a'])).toMatchObject({ exitCode: 0 });
});

test('fixes are committed, in any order of `use`, and unstaged work stays unstaged', async () => {
  const box = await createChecked({ use: ['line-endings', 'end-of-file', 'trailing-whitespace'] });
  box.write('crlf.txt', 'a\r\nb\r\nc');
  box.write('-é.sh', 'a \r\nb\nc\n  \n', 0o755);
  await box.stage({ 'half.txt': lines('a ', 'b') }, { 'half.txt': lines('a ', 'unstaged ') });
  const { exitCode, stderr } = await box.commit();
  expect(exitCode, stderr).toBe(0);
  expect(await box.show('HEAD:-é.sh')).toBe('a\nb\nc\n');
  expect(await box.show('HEAD:crlf.txt')).toBe('a\r\nb\r\nc\r\n');
  expect(await box.show('HEAD:half.txt')).toBe(lines('a', 'b'));
  expect(box.read('half.txt')).toBe(lines('a', 'unstaged '));
  expect(await box.git('status', '--porcelain')).toBe(' M half.txt');
});

test('a check sees what another fixer wrote', async () => {
  const run = `for file in {files}; do echo 'oops ' >> "$file"; done`;
  const hooks = { spoil: { on: 'pre-commit', files: 'a.json', run, fix: true } };
  const box = await createChecked({ hooks: { ...hooks, 'trailing-whitespace': { after: 'spoil' } } });
  await box.stage({ 'a.json': '[]\n' });
  expect(listPlaces(await box.check())).toEqual({ 'valid-json': ['a.json:2'] });
  expect(await box.show(':a.json')).toBe('[]\noops\n');
});

test('`--check` fails with the diff, `fix: false` only reports, and the options apply', async () => {
  const hooks = {
    'end-of-file': { fix: false },
    'large-files': { with: { maxKB: 1 } },
    'valid-json': { with: { comments: 'mine.json' } },
    shebangs: { with: { executable: false } },
  };
  const box = await createChecked({ hooks }, { 'a.txt': 'a \n', 'b.txt': 'a\nb', 'mine.json': '// a\n', s: '#!/a\n' });
  await box.stage({ 'c.txt': 'c\n'.repeat(1024) });
  const { 'trailing-whitespace': fixed, ...others } = await box.check(['--all-files', '--check']);
  expect(fixed).toMatchObject({ status: 'failed', changed: ['a.txt'], output: expect.stringContaining('-a \n+a\n') });
  expect(listPlaces(others)).toEqual({ 'end-of-file': ['b.txt:2'], 'large-files': ['c.txt'] });
  expect([box.read('a.txt'), box.read('b.txt')]).toEqual(['a\n', 'a\nb']);
});

test('a file past the limit is skipped and counted, and a link is never written through', async () => {
  const box = await createChecked({}, { 'long.json': `[ \n${large}` });
  box.write('../outside.txt', 'a ');
  symlinkSync('../outside.txt', box.path('link.txt'));
  await box.commitAll();
  const results = await box.check(['--all-files'], { env: { AGENTHOOKS_TEST_LIMITS: 'checkedFileBytes=100000' } });
  expect(listPlaces(results)).toEqual({});
  expect(results['valid-json'].cause).toBe('skipped 1 file over 10 MiB');
  expect(results['trailing-whitespace']).toMatchObject({ cause: 'skipped 1 file over 10 MiB', changed: [] });
  expect(box.read('../outside.txt')).toBe('a ');
});

test.skipIf(process.platform === 'darwin')('a file whose name is not UTF-8 is reported, and not fixed', async () => {
  const box = await createChecked();
  const name = Buffer.concat([Buffer.from(box.path('caf')), Buffer.from([0xe9])]);
  writeFileSync(name, 'a \n');
  await box.stage({});
  expect(listPlaces(await box.check())).toEqual({ 'trailing-whitespace': ['caf\uFFFD:1'] });
  expect(readFileSync(name, 'utf8')).toBe('a \n');
});

test('where modes on disk mean nothing, `shebangs` goes by the index', async () => {
  const box = await createChecked();
  await box.git('config', 'core.fileMode', 'false');
  await box.stage({ 'a.txt': 'a\n', 'a.sh': '#!/bin/sh\n' });
  for (const name of ['a.txt', 'a.sh']) chmodSync(box.path(name), 0o755);
  expect((await box.check()).shebangs.output).toMatch(/^a.sh:1: .*git add --chmod=\+x.*\n$/);
});

test("an agent's edit is fixed or sent back, unless git ignores the file", async () => {
  const box = await createChecked({ providers: 'claude' }, { '.gitignore': 'out\n' });
  const agent = createWorker(box);
  expect(contextOf(await agent.write('a.txt', 'a '))).toContain('rewrote a.txt');
  expect(box.read('a.txt')).toBe('a\n');
  const reply = await agent.write('a.yaml', 'a: 1\na: 2\n');
  expect([decisionOf(reply), reasonOf(reply)]).toEqual(['block', expect.stringContaining('a.yaml:2: repeats the key')]);
  expect(reasonOf(await agent.write('big.txt', large))).toContain('big.txt: is 520 KiB');
  expect(await agent.write('out/a.json', `${large} `)).toEqual({});
  expect(box.read('out/a.json')).toBe(`${large} `);
});

test('on a push, a check judges the pushed commit', async () => {
  const box = await createChecked(
    { use: 'valid-json', hooks: { 'valid-json': { on: 'pre-push' } } },
    { 'a.json': '[' },
  );
  box.write('a.json', '[]');
  await box.git('init', '-q', '--bare', '../remote');
  const pushed = await box.run('git', ['push', '../remote', 'main']);
  expect(pushed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('a.json:1') });
});

test('conventional-commit judges the subject that git will keep', async () => {
  const box = await createChecked({ use: 'conventional-commit' });
  const commit = (...args) => box.run('git', ['commit', '-q', '--allow-empty', ...args]);
  expect(await commit('-m', 'Add a thing')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(':1: expected'),
  });
  expect(await commit('-m', '#12 is done\nfix: a')).toMatchObject({ exitCode: 1 });
  expect(await commit('-m', 'feat(a/b)!: add a thing')).toMatchObject({ exitCode: 0 });
  expect(await commit('--fixup', 'HEAD')).toMatchObject({ exitCode: 0 });
  await box.git('config', 'core.commentChar', ';');
  await box.git('config', 'core.editor', `printf '; a hint\\r\\n\\r\\nfix: a\\r\\n' >`);
  expect(await commit()).toMatchObject({ exitCode: 0 });
});
