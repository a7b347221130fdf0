import { expect, test } from 'vitest';
import { parseCommands } from '../../../src/shell/parse-commands.ts';
import { isDenied } from './guard.ts';

const nest = (open, inner, close, levels) => open.repeat(levels) + inner + close.repeat(levels);

test.each([
  ['echo $(', ')'],
  ['cat <(', ')'],
  ['eval ', ''],
  ['sudo ', ''],
])('reads 16 levels of %j and no more', (open, close) => {
  expect(isDenied(nest(open, 'rm -rf x', close, 16))).toBe(true);
  expect(parseCommands(nest(open, 'a', close, 16)).problem).toBeUndefined();
  expect(parseCommands(nest(open, 'a', close, 17)).problem).toContain('nesting limit');
});

test.each([
  ['$(', ')'],
  ['$(', ''],
  ['( ', ' )'],
  ['{ ', '; }'],
  ['${a:-', '}'],
  ['$((', '))'],
  ['eval "$(', ')"'],
  ['eval ', ''],
  ['sudo ', ''],
  ['find -exec ', ''],
  ['a;; ', ''],
])('reports 10,000 levels of %j as too deep', (open, close) => {
  expect(parseCommands(nest(open, 'a', close, 10_000)).problem).toContain('nesting limit');
});

test.each([
  ['a 30 MB here-document', () => `cat <<END\n${'some $x line\n'.repeat(2_400_000)}END\nrm -rf x`],
  ['100,000 chained commands', () => `${'git status && '.repeat(100_000)}rm -rf x`],
  ['100,000 piped commands', () => `echo rm -rf x | ${'cat | '.repeat(100_000)}sh`],
  ['200,000 arguments', () => `sudo rm ${'-v x '.repeat(100_000)}-rf`],
  ['a sum of 100,000 terms', () => `echo $(($(rm -rf x)${'+1'.repeat(100_000)}))`],
])('reads all of %s', (_, build) => {
  expect(isDenied(build())).toBe(true);
});
