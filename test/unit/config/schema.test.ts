import { expect, test } from 'vitest';
import { parseConfig } from '../support/config.ts';

const parseHook = (settings) => parseConfig({ hooks: { hook: { on: 'post-tool', ...settings } } }).hooks.hook;

test.each([
  ['', {}],
  ['# Nothing yet.\n', {}],
  ['hooks:\n', { hooks: {} }],
  ['providers: claude', { providers: ['claude'] }],
  ['providers: [codex, claude, codex]', { providers: ['codex', 'claude'] }],
  ['$schema: x\nx-notes: [1]\nmcp: true\nconcurrency: 2', { mcp: true, concurrency: 2 }],
  ['agents: {mine: {command: aider, fixedArgs: 7}}', { agents: { mine: { command: 'aider', fixedArgs: ['7'] } } }],
  ['agents: {codex: {model: big}}', { agents: { codex: { model: 'big' } } }],
  [
    'x-base: &base {on: stop, run: a}\nhooks:\n  check: {<<: *base, run: b}',
    { hooks: { check: { on: ['stop'], run: 'b' } } },
  ],
])('%j is read as %j', (text, layer) => {
  expect(parseConfig(text)).toEqual({ hooks: {}, ...layer });
});

test.each([
  [{ tool: 'edit' }, { on: ['post-tool'], tool: ['edit'] }],
  [{ on: ['stop', 'claude:PostToolBatch'] }, { on: ['stop', 'claude:PostToolBatch'] }],
  [{ command: 'git push -f|--force' }, { command: ['git push -f|--force'] }],
  [{ files: '*.ts' }, { files: { patterns: ['*.ts'] } }],
  [{ env: { A: 1, B: true } }, { env: { A: '1', B: 'true' } }],
  [{ timeout: 2 }, { timeout: 2000 }],
  [{ timeout: '500ms' }, { timeout: 500 }],
  [{ timeout: '1.5 m' }, { timeout: 90_000 }],
  [{ timeout: '1h' }, { timeout: 3_600_000 }],
])("a hook's %j is read as %j", (settings, expected) => {
  expect(parseHook({ run: 'x', ...settings })).toMatchObject(expected);
});

test('beside `agent`, the keys that other hooks also have get names of their own', () => {
  const action = { agent: 'codex', prompt: 'Review.' };
  expect(parseHook({ ...action, context: 'guide.md', output: 'out.md', resume: 'thread' })).toEqual({
    ...action,
    on: ['post-tool'],
    contextFiles: ['guide.md'],
    outputFile: 'out.md',
    resumeId: 'thread',
  });
  expect(parseHook({ ...action, resume: true })).toEqual({ ...action, on: ['post-tool'], resume: true });
});
