import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readPatches } from '../../../src/findings/changes/read-patches.ts';

let root: string;
const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'ah-'));
  for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) vi.stubEnv(name, undefined);
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  git('init', '-q');
});
afterEach(() => rmSync(root, { recursive: true, force: true }));

function commit(files) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
  git('add', '-A');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'commit é');
  return readPatches(join(root, '.git'), [git('rev-parse', 'HEAD'), '1'.repeat(40)])[0];
}

test('any name and any lines are read as they were written', async () => {
  const name = fc.string({ unit: fc.constantFrom('a', ' ', ' b', '"', '\\', '\t', '\n', '\x01', '字'), maxLength: 6 });
  const line = fc.constantFrom('commit 1', 'diff --git a/x b/x', '@@ -1 +1 @@', '++ b/x', '-- a/x', '', ' ', 'a\r');
  let count = 0;
  const property = fc.asyncProperty(name, fc.array(line, { minLength: 1 }), async (ending, lines) => {
    const path = `${count++}${ending}`;
    const { files, subject } = commit({ [path]: `${lines.join('\n')}\n` });
    expect([subject, ...files.keys()]).toEqual(['commit é', path]);
    expect(files.get(path).lines).toEqual(lines.map((each) => `+${each}`));
  });
  await fc.assert(property, { seed: 17, numRuns: 20 });
});

test('a patch keeps its hash on another base, and no other edit has it', () => {
  const patchOf = (before, after) => commit({ a: before }) && commit({ a: after }).patch;
  const patch = patchOf('0\n1\n2\n3\n', '0\n1\nnew\n2\n3\n');
  expect(patchOf('top\nmore\n1\n2\nend\n', 'top\nmore\n1\nnew\n2\nend\n')).toBe(patch);
  const others = [' new', 'new ', 'new\r', 'new\n'].map((line) => patchOf('0\n1\n2\n3\n', `0\n1\n${line}\n2\n3\n`));
  others.push(patchOf('0\n1\n2\n3\n', '0\n1\n2\nnew\n3\n'), patchOf('\0', '\0a'), patchOf('\0', '\0b'));
  expect(new Set([patch, ...others]).size).toBe(others.length + 1);
});
