import { expect, test } from 'vitest';
import { fillPlaceholders, findPlaceholders, listPlaceholders } from '../../../src/config/placeholders.ts';

test.each([
  ['lint {files}', ['files none']],
  [`echo "{branch}" '{commit}' {1}`, ['branch double', 'commit single', '1 none']],
  ['echo "$(basename {1})"', ['1 none']],
  [`echo "it's {branch}"`, ['branch double']],
  ['cat <<END\n{files}\nEND\necho {2}', ['files here-document', '2 none']],
  ["cat <<'END'\n{files}\nEND", []],
  ['lint # {files}', []],
  ['echo a#{branch}', ['branch none']],
  ['echo ${files} \\{files} {file} {0} {10}', []],
  ["grep -E '[0-9]{3}'", []],
])('%j has the placeholders %j', (script, expected) => {
  const found = findPlaceholders(script);
  expect(found.map(({ name, quoting }) => `${name} ${quoting}`)).toEqual(expected);
  for (const { name, start, end } of found) expect(script.slice(start, end)).toBe(`{${name}}`);
});

test("an agent's prompt and paths are plain text, where # starts no comment", () => {
  const hook = { prompt: '# Review {files}', outputFile: '{commit}.md', resultFile: '{branch}.md' };
  expect(listPlaceholders(hook)).toEqual(['files', 'commit', 'branch']);
});

test('a value is filled in as it is, and a placeholder without one stays', () => {
  const values = { branch: '$& {commit}', commit: 'abc', 1: '' };
  expect(fillPlaceholders('{branch}|{commit}|{1}|{files}', values)).toBe('$& {commit}|abc||{files}');
});
