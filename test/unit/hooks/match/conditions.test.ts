import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { builtins } from '../../../../src/builtins/table.ts';
import { mergeLayers } from '../../../../src/config/merge-layers.ts';
import { matchesBranch } from '../../../../src/hooks/match/conditions.ts';
import { matchesTypes } from '../../../../src/hooks/match/match-types.ts';
import { selectHooks } from '../../../../src/hooks/match/select-hooks.ts';
import { compileHooks, parseConfig } from '../../support/config.ts';
import { createShellEvent } from '../../support/events.ts';

test.each([
  ['main', 'main', true],
  ['main', 'old/main', false],
  ['v1.0', 'v1x0', false],
  ['refs/heads/main', 'main', true],
  ['release/*', 'release/v1/fix', true],
  ['{main,master}', 'master', true],
  [['release/*', '!release/old'], 'release/old', false],
  ['!main', 'topic/main', true],
  ['!main', '', true],
  ['*', '', false],
])('branch %j on "%s" is %s', (branch, name, expected) => {
  const [hook] = compileHooks({ hook: { on: 'stop', branch, run: 'x' } });
  expect(matchesBranch(hook.branch, name)).toBe(expected);
});

test.each([
  ['git push --dry-run', 'git push --dry-run origin main', false],
  ['git push --dry-run', 'git push --dry-run; git push', true],
  ['git status|diff', 'git -C x diff src', false],
  ['git status|diff', 'git checkout diff', true],
  ['rm node_modules|dist', 'rm -r ./dist node_modules/', false],
  ['rm node_modules|dist', 'rm -r dist src', true],
  ['rm /tmp/*', 'rm -r /tmp/a /tmp/b', false],
  ['rm /tmp/*', 'rm -r /tmp/../home', true],
  ['rm ../cache', 'rm -r ../cache', false],
  ['git push origin topic/*', 'git push -f origin topic/a', false],
  ['git push origin topic/*', 'git push -f origin topic/a main', true],
  ['npm test', 'npm test unit', false],
  ['npm test', 'npm install test', true],
  ['gh pr view *', 'gh pr view', false],
  ['gh pr view *', 'gh pr view 12', false],
  ['gh pr view *', 'gh pr merge 12', true],
  ['gh pr view *', 'gh pr merge view', true],
])('with except "%s", a guard on "%s" fires: %s', (except, command, expected) => {
  const hooks = compileHooks({ guard: { on: 'pre-shell', command: 'git|rm|npm|gh', except, deny: 'No.' } });
  expect(selectHooks(hooks, createShellEvent(command), () => ({ files: [], deleted: [] })).length > 0).toBe(expected);
});

const root = mkdtempSync(join(tmpdir(), 'ah-'));
afterAll(() => rmSync(root, { recursive: true }));
const files = {
  'A.PY': '',
  Dockerfile: 'FROM x',
  script: '#!/usr/bin/env -S A=1 python3.12 -u\r\n',
  'hook.sample': '#! /bin/sh -e\n',
  'cli.ts': '#!/usr/bin/env node\n',
  program: '\x7fELF\0',
};
for (const [name, content] of Object.entries(files))
  writeFileSync(join(root, name), content, { mode: /^(script|program)$/.test(name) ? 0o755 : 0o644 });
symlinkSync('A.PY', join(root, 'link.py'));

test.each([
  [['python'], ['A.PY', 'script', 'gone.py']],
  [
    ['shell', 'dockerfile'],
    ['Dockerfile', 'hook.sample'],
  ],
  [['javascript'], []],
  [
    ['binary', 'symlink'],
    ['program', 'link.py'],
  ],
  [['executable', '!binary'], ['script']],
  [['!text'], ['program', 'link.py', 'gone']],
])('types %j are %j', (types, expected) => {
  expect(
    [...Object.keys(files), 'link.py', 'gone.py', 'gone'].filter((path) => matchesTypes(types, path, root)),
  ).toEqual(expected);
});

test.each([
  [['ci'], false, [undefined]],
  [true, 'merge', [['merge']]],
  [['ci'], true, []],
])("the team's skip %j under a local %j", (team, own, expected) => {
  const repository = parseConfig({ hooks: { a: { on: 'stop', run: 'x', skip: team } } });
  const local = parseConfig({ hooks: { a: { skip: own } } }, repository);
  expect(mergeLayers({ repository, local }, builtins).hooks.map(({ skipIn }) => skipIn)).toEqual(expected);
});
