import { expect, test } from 'vitest';
import { compileDirectoryGlobs, compileFileGlobs } from '../../../src/config/compile-globs.ts';
import { isCostlyGlob } from '../../../src/config/glob-cost.ts';
import { filterFiles, groupByDirectory } from '../../../src/hooks/match/match-files.ts';

test.each([
  [['*.ts'], ['a.ts', 'x/y/a.ts', '.hidden/.a.ts', 'new\nline/a\n.ts'], ['a.tsx', 'a.ts/readme']],
  [['src/*.ts'], ['src/a.ts'], ['src/x/a.ts', 'lib/src/a.ts']],
  [
    ['./a.ts', '/b.ts'],
    ['a.ts', 'b.ts'],
    ['x/a.ts', 'x/b.ts'],
  ],
  [['vendor', 'dist/'], ['vendor/a', 'x/dist/y/a'], ['vendored/a']],
  [['*.{ts,tsx}', '*.{md}'], ['a.tsx', 'a.md'], ['a.js']],
  [['*.ts', '!*.d.ts'], ['a.ts'], ['x/a.d.ts']],
  [['!*.md'], ['a.ts'], ['a.md']],
  [['app/(auth)/**', 'a (1).txt'], ['app/(auth)/page.tsx', 'a (1).txt'], ['app/auth/page.tsx']],
  [['*.(js|ts)', '*.@(md)'], ['a.js', 'a.md'], ['a.css']],
  [['app/[slug].js'], ['app/[slug].js'], ['app/other.js']],
  [['caf\u00e9/*'], ['cafe\u0301/a'], ['cafe/a']],
])('%j', (patterns, matching, others) => {
  expect(filterFiles({ files: compileFileGlobs(patterns) }, [...matching, ...others], '/repo')).toEqual(matching);
});

test('a glob that could take minutes to match is told from those that people write', () => {
  const costly = ['*a*a*a*a*a*a*a*a*a*b', '**/a/**/a/**/a/**/a/**/b', '+(*a)b', '{x,*a*a*a*a*a}'];
  const usual = ['**/*.*.*', '{*.js,*.ts,*.jsx,*.tsx,*.md}', '**/a/**/*-*.+(js|ts)'];
  expect([...costly, ...usual].filter(isCostlyGlob)).toEqual(costly);
});

test('a file belongs to the deepest directory that matches', () => {
  const groups = groupByDirectory(compileDirectoryGlobs(['packages/*/', '.']), [
    'packages/a/src/x',
    'packages/b/y',
    'packages/z',
    'top',
  ]);
  expect(Object.fromEntries(groups)).toEqual({
    'packages/a': ['src/x'],
    'packages/b': ['y'],
    '.': ['packages/z', 'top'],
  });
});
