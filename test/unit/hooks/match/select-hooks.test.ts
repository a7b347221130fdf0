import { describe, expect, test, vi } from 'vitest';
import { compileFileGlobs } from '../../../../src/config/compile-globs.ts';
import { selectHooks } from '../../../../src/hooks/match/select-hooks.ts';
import { compileHooks } from '../../support/config.ts';
import { createEvent, createShellEvent, createTool } from '../../support/events.ts';

const select = (hook, event, { files = [], deleted = [] } = {}) =>
  selectHooks(compileHooks({ hook }), event, () => ({ files, deleted }))[0];
const fires = (filters, event) => select({ ...filters, deny: 'No.' }, event) !== undefined;

describe('events', () => {
  test.each([
    ['pre-tool', 'pre-tool', 'other', true],
    ['pre-tool', 'post-tool', 'other', false],
    ['pre-shell', 'pre-tool', 'shell', true],
    ['pre-shell', 'pre-tool', 'edit', false],
    ['pre-shell', 'permission', 'shell', false],
    ['post-shell', 'post-tool', 'shell', true],
    ['post-shell', 'tool-error', 'shell', true],
    ['pre-read', 'pre-tool', 'read', true],
    ['pre-read', 'pre-tool', 'search', false],
    ['pre-edit', 'pre-tool', 'edit', true],
    ['post-edit', 'post-tool', 'edit', true],
    ['post-edit', 'tool-error', 'edit', false],
    ['stop', 'subagent-stop', undefined, false],
    [['prompt', 'pre-commit'], 'pre-commit', undefined, true],
  ])('on: %j, given %s of class %s, fires: %s', (on, event, toolClass, expected) => {
    expect(fires({ on }, createEvent(event, { tool: toolClass && createTool(toolClass) }))).toBe(expected);
  });

  test("a native name fires for that provider's event alone", () => {
    const stopOf = (provider) => createEvent('stop', { provider, native: 'Stop' });
    expect(['claude', 'codex'].filter((name) => fires({ on: 'codex:Stop' }, stopOf(name)))).toEqual(['codex']);
  });

  test('hooks keep the order of the config', () => {
    const hook = (on) => ({ on, context: 'x' });
    const hooks = compileHooks({ b: hook('prompt'), other: hook('stop'), a: hook('prompt') });
    expect(selectHooks(hooks, createEvent('prompt'), vi.fn()).map(({ hook }) => hook.name)).toEqual(['b', 'a']);
  });
});

describe('tools', () => {
  const todo = createTool('other', { name: 'TodoWrite' });
  const mcp = (server, tool) => createTool('mcp', { name: `mcp__${server}__${tool}`, mcp: { server, tool } });

  test.each([
    ['fetch', createTool('fetch'), true],
    ['fetch', todo, false],
    ['TodoWrite', todo, true],
    ['Todo', todo, false],
    ['Todo*', todo, true],
    [['edit', '*Write'], todo, true],
    ['mcp:*', todo, false],
    ['mcp', mcp('db', 'drop'), true],
    ['mcp:db', mcp('db', 'drop'), true],
    ['mcp:db', mcp('db2', 'drop'), false],
    ['mcp:db/query', mcp('db', 'drop'), false],
    ['mcp:*/drop', mcp('db', 'drop'), true],
    ['mcp:my-db/drop-*', mcp('my_db', 'drop_table'), true],
    ['mcp:my_db', mcp('my.db', 'drop'), true],
    ['mcp:@org/db/drop', mcp('@org/db', 'drop'), true],
  ])('tool: %j, given %j, fires: %s', (selector, tool, expected) => {
    expect(fires({ on: 'pre-tool', tool: selector }, createEvent('pre-tool', { tool }))).toBe(expected);
  });

  test('a tool filter keeps a hook from its events that have no tool', () => {
    expect(fires({ on: ['pre-tool', 'prompt'], tool: '*' }, createEvent('prompt'))).toBe(false);
  });
});

describe('commands', () => {
  const filters = { on: 'pre-tool', command: ['git push -f', 'rm -r'] };

  test.each([
    ['git push -f', true],
    ['cd x && rm -r y', true],
    ['echo rm -r y', false],
  ])('of several patterns one is enough: %j fires: %s', (command, expected) => {
    expect(fires(filters, createShellEvent(command))).toBe(expected);
  });

  test('a tool that is no shell has no command, whatever its input says', () => {
    const tool = createTool('mcp', { input: { command: 'rm -r y' } });
    expect(fires(filters, createEvent('pre-tool', { tool }))).toBe(false);
  });

  test.each([
    ['deny', expect.stringContaining('nesting limit')],
    ['ask', expect.stringContaining('nesting limit')],
    ['run', undefined],
    ['context', undefined],
  ])('a command that is too deep to read fires a guard only: %s', (action, remark) => {
    const event = createShellEvent(`${'echo $('.repeat(20)}true${')'.repeat(20)}`);
    const selection = select({ ...filters, [action]: 'x' }, event);
    expect(selection && { remark: selection.remark }).toEqual(remark && { remark });
  });
});

describe('files', () => {
  const commit = createEvent('pre-commit', { provider: 'git' });
  const onCommit = (hook, changes) => select({ on: 'pre-commit', run: 'check {files}', ...hook }, commit, changes);
  const files = ['a.ts', 'notes.md', 'vendor/b.ts'];

  test.each([
    [{}, files],
    [{ files: '*.ts' }, ['a.ts', 'vendor/b.ts']],
    [{ exclude: 'vendor' }, ['a.ts', 'notes.md']],
    [{ files: '*.ts', exclude: 'vendor' }, ['a.ts']],
    [{ files: '*.go' }, undefined],
    [{ files: '*.md', exclude: 'notes.*' }, undefined],
  ])('%j selects %j', (filters, expected) => {
    expect(onCommit(filters, { files })?.files).toEqual(expected);
  });

  test('a deletion fires only a hook that takes no files', () => {
    const changes = { deleted: ['a.ts', 'a.md'] };
    expect(onCommit({ files: '*.ts' }, changes)).toBeUndefined();
    expect(onCommit({ files: '*.ts', run: 'check' }, changes)).toMatchObject({ files: [], deleted: ['a.ts'] });
  });

  test('`dir` gives each directory its own files, and counts a deletion there', () => {
    const changes = { files: ['pkg/b/src/x', 'top'], deleted: ['pkg/a/y'] };
    expect(onCommit({ dir: 'pkg/*', run: 'check' }, changes).targets).toEqual([
      { directory: 'pkg/a', files: [] },
      { directory: 'pkg/b', files: ['src/x'] },
    ]);
    expect(onCommit({ dir: 'apps/*' }, changes)).toBeUndefined();
  });

  test('files are not listed for a git hook that has no use for them', () => {
    const listFiles = vi.fn();
    expect(selectHooks(compileHooks({ all: { on: 'pre-commit', run: 'make' } }), commit, listFiles)).toHaveLength(1);
    expect(listFiles).not.toHaveBeenCalled();
  });

  test.each([
    ['.env', '/srv/app/.env', true],
    ['app/.env', '/srv/app/.env', false],
    ['~/.ssh', '/home/nobody-here/.ssh/id', true],
    ['~/.ssh', '/srv/.ssh/id', false],
  ])('%s, given %s outside the worktree, fires: %s', (glob, path, expected) => {
    vi.stubEnv('HOME', '/home/nobody-here');
    const event = createEvent('pre-tool', { tool: createTool('read') });
    expect(select({ on: 'pre-read', files: glob, deny: 'No.' }, event, { files: [path] }) !== undefined).toBe(expected);
  });
});

describe('text', () => {
  test.each([
    [{ prompt: 'use KEY-1234' }, true],
    [{ prompt: 'use key-1234' }, false],
    [{ prompt: 'secret' }, true],
    [{ prompt: 'no secret' }, false],
    [{ tool: createTool('other', { input: { a: [{ b: 'KEY-1234' }], c: null } }) }, true],
    [{ tool: createTool('other', { input: 'KEY-1234' }) }, true],
    [{ tool: createTool('other', { input: { 'KEY-1234': 1 } }) }, false],
    [{ tool: createTool('other', { output: 'KEY-1234' }) }, false],
  ])('%j fires: %s', (fields, expected) => {
    const event = createEvent(fields.tool ? 'post-tool' : 'prompt', fields);
    expect(fires({ on: ['prompt', 'post-tool'], match: ['KEY-\\d{4}', '^secret'] }, event)).toBe(expected);
  });

  test('a runaway expression fires a guard, crashes any other hook, and leaves the rest their answer', () => {
    vi.stubEnv('AGENTHOOKS_TEST_LIMITS', 'matchMs=200');
    const hooks = compileHooks({
      guard: { on: 'prompt', match: '^(a+)+$', deny: 'No.' },
      check: { on: 'prompt', match: '^(a+)+$', run: 'true' },
      hit: { on: 'prompt', match: '!', deny: 'No.' },
      miss: { on: 'prompt', match: 'b', deny: 'No.' },
    });
    const event = createEvent('prompt', { prompt: `${'a'.repeat(60)}!` });
    const selections = selectHooks(hooks, event, () => ({ files: [], deleted: [] }));
    expect(selections.map(({ hook, remark, problem }) => [hook.name, remark, problem])).toEqual([
      ['guard', expect.stringContaining('could not be checked'), undefined],
      ['check', undefined, expect.stringContaining('ran out of time')],
      ['hit', undefined, undefined],
    ]);
  });
});

test('a costly glob from an earlier approval still matches, and is stopped where it would hang', () => {
  const files = compileFileGlobs(['*a*a*a*a*a*a*a*a*a*b']);
  const hooks = compileHooks({ guard: { on: 'pre-edit', deny: 'No.' }, check: { on: 'pre-edit', run: 'true' } });
  const event = createEvent('pre-tool', { tool: createTool('edit') });
  const selectOn = (name) =>
    selectHooks(
      hooks.map((hook) => ({ ...hook, files })),
      event,
      () => ({ files: [name], deleted: [] }),
    );
  expect([selectOn('aaaaaaaaab').length, selectOn('other').length]).toEqual([2, 0]);
  const stopped = expect.stringContaining('ran out of time');
  expect(selectOn('a'.repeat(200))).toMatchObject([{ remark: stopped }, { problem: stopped }]);
});
