import { normalize } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, fixBad, lines, listFiles } from '../../support/git.ts';

const names = [
  'KO é.json',
  'to.$file.tsx',
  '[slug].js',
  '-rf',
  'new\nline',
  ':(glob)*',
  `$(touch ran)'"`,
  'back\\slash',
];

test('odd names are passed intact, hidden, restaged and restored', async () => {
  const run = `${listFiles}; ${fixBad.replace(' --', '')}`;
  const repo = await createRepository({ fixer: { on: 'pre-commit', run, fix: true } }, { 's.js': 'bad\n' });
  for (const name of names) await repo.stage(name, lines('bad', 'two'), lines('bad', 'unstaged'));
  repo.write('s.js', 'matches [slug].js as a glob\n');
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(repo.takeListed().map(normalize).sort()).toEqual(names.toSorted());
  for (const name of names) {
    expect(await repo.git('cat-file', 'blob', `HEAD:${name}`)).toBe(lines('good', 'two').trimEnd());
    expect(repo.read(name)).toBe(lines('good', 'unstaged'));
  }
  expect(await repo.show('HEAD:s.js')).toBe('bad\n');
  expect(repo.exists('ran')).toBe(false);
});
