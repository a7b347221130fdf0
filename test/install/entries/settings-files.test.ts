import { lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const settings = '.claude/settings.json';
const guard = { on: 'pre-shell', deny: 'No.' };
const theirStop = { hooks: [{ type: 'command', command: 'a && b' }] };
const theirs = { permissions: { deny: ['Read(é)'] }, hooks: { Stop: [theirStop], PreToolUse: [] }, model: 'x' };
const matchers = (sandbox, file = settings) =>
  Object.fromEntries(
    Object.entries(JSON.parse(sandbox.read(file)).hooks).map(([native, groups]) => [native, groups.at(-1).matcher]),
  );

test.each([
  ['four spaces', `${JSON.stringify(theirs, null, 4)}\n`, /\n {8}"SessionStart": \[\n {12}\{\n/],
  [
    'tabs, CRLF and a BOM',
    `\uFEFF${JSON.stringify(theirs, null, '\t').replaceAll('\n', '\r\n')}`,
    /\r\n\t\t"SessionStart"/,
  ],
  ['one line', JSON.stringify(theirs), /^[^\n]+$/],
  ['an empty object', '{ }', /^\{\n {2}"hooks"/],
  ['nothing', '', /^\{\n {2}"hooks"/],
])('settings with %s keep their layout, and come back to the byte', async (_, original, layout) => {
  const sandbox = await createSandbox();
  sandbox.write(settings, original);
  await sandbox.install({ providers: 'claude', hooks: { guard } });
  const installed = sandbox.read(settings);
  expect(installed).toMatch(layout);
  expect(JSON.parse(installed.trim()).hooks.Stop.slice(0, -1)).toEqual(original.includes('Stop') ? [theirStop] : []);
  expect((await sandbox.agenthooks(['install'])).stdout).toBe('Already installed: 1 hook.');
  expect(sandbox.read(settings)).toBe(installed);
  await sandbox.agenthooks(['uninstall']);
  expect(sandbox.read(settings)).toBe(original);
});

test('a symlink and a mode survive, as do edits made after install', async () => {
  const sandbox = await createSandbox();
  sandbox.write('shared/settings.json', '{\n  "a": 1\n}\n', 0o640);
  sandbox.write('.claude/keep', '');
  symlinkSync('../shared/settings.json', sandbox.path(settings));
  await sandbox.install({ providers: 'claude' });
  sandbox.write(settings, sandbox.read(settings).replace('"a": 1', '"a": 2'));
  await sandbox.agenthooks(['uninstall']);
  expect(lstatSync(sandbox.path(settings)).isSymbolicLink()).toBe(true);
  expect(statSync(sandbox.path(settings)).mode & 0o777).toBe(0o640);
  expect(sandbox.read(settings)).toBe('{\n  "a": 2\n}\n');
});

test('uninstall leaves nothing that install made', async () => {
  const sandbox = await createSandbox();
  const exclude = sandbox.read('.git/info/exclude');
  sandbox.write('agenthooks.local.yaml', JSON.stringify({ hooks: { guard } }));
  await sandbox.install({ providers: ['claude', 'codex'] });
  await sandbox.agenthooks(['uninstall']);
  expect(readdirSync(sandbox.root).sort()).toEqual(['.git', 'agenthooks.local.yaml', 'agenthooks.yaml']);
  expect(readdirSync(sandbox.home).sort()).toEqual(['.gitconfig', '.local']);
  expect(sandbox.read('.git/info/exclude')).toBe(exclude);
});

test.each([
  ['{\n  // note\n}', ':2: a comment'],
  ['{\n  "a": 1,\n}', ':3: a trailing comma'],
  ['{"hooks": []}', ': expected an object at "hooks"'],
  ['[]', ':1: expected a JSON object'],
])('%j is left alone and named, and the other providers are still installed', async (content, cause) => {
  const sandbox = await createSandbox();
  sandbox.write(settings, content);
  sandbox.write('agenthooks.yaml', 'providers: [claude, codex]');
  expect(await sandbox.agenthooks(['install'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(settings + cause),
  });
  expect(sandbox.read(settings)).toBe(content);
  expect(sandbox.exists('.codex/hooks.json')).toBe(true);
});

test('tool events are subscribed as narrowly as the hooks allow, and a removed hook takes only our entry with it', async () => {
  const sandbox = await createSandbox();
  const theirTool = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo agenthooks run' }] };
  sandbox.write(settings, JSON.stringify({ hooks: { PreToolUse: [theirTool] } }, null, 2));
  const database = { on: 'pre-tool', tool: 'mcp:db/*', deny: 'No.' };
  await sandbox.install({ providers: 'claude', hooks: { guard, database, format: { on: 'post-edit', run: 'x' } } });
  expect(matchers(sandbox)).toMatchObject({
    PreToolUse: '^(Bash|PowerShell|mcp__.*)$',
    PostToolUse: 'Edit|MultiEdit|NotebookEdit|Write',
  });
  await sandbox.install({ providers: 'claude' });
  expect(JSON.parse(sandbox.read(settings)).hooks.PreToolUse).toEqual([theirTool]);
  expect(Object.keys(matchers(sandbox)).sort().join(' ')).toBe(
    'Interrupt PreToolUse SessionEnd SessionStart Stop StopFailure SubagentStart SubagentStop UserPromptSubmit',
  );
});

test('committed files are the same on every machine, whatever local and user hooks it has', async () => {
  const [plain, personal] = [await createSandbox(), await createSandbox()];
  personal.write(
    'agenthooks.local.yaml',
    JSON.stringify({ hooks: { mine: { on: ['pre-read', 'codex:PreModelRequest'], run: 'x' } } }),
  );
  personal.write(
    join(personal.home, '.config/agenthooks/config.yaml'),
    JSON.stringify({ hooks: { all: { on: 'notification', run: 'x' } } }),
  );
  for (const sandbox of [plain, personal]) await sandbox.install({ providers: ['claude', 'codex'], hooks: { guard } });
  for (const file of [settings, '.codex/hooks.json']) expect(personal.read(file)).toBe(plain.read(file));
  expect(matchers(personal, '.claude/settings.local.json')).toStrictEqual({
    ...matchers(personal, settings),
    PreToolUse: 'Read|^(?=Bash$)|^(?=PowerShell$)',
    Notification: undefined,
  });
  expect(Object.keys(matchers(personal, join(personal.home, '.codex/hooks.json')))).toEqual(['PreModelRequest']);
  expect(await personal.git('status', '--porcelain', '-uall')).not.toContain('local');
});

test('--dry-run writes nothing, and --check passes on a fresh clone until the config outgrows the entries', async () => {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yaml', 'providers: [claude, codex]');
  const dryRun = JSON.parse((await sandbox.agenthooks(['install', '--dry-run', '--json'])).stdout);
  expect(dryRun.files).toContainEqual({ action: 'create', path: sandbox.path(settings) });
  expect(readdirSync(sandbox.root).sort()).toEqual(['.git', 'agenthooks.yaml']);
  expect(sandbox.exists(join(sandbox.state, 'approvals'))).toBe(false);

  await sandbox.agenthooks(['install']);
  await sandbox.commitAll();
  const ci = await createSandbox({ repository: false });
  await ci.git('clone', '-q', sandbox.root, '.');
  expect((await ci.agenthooks(['install', '--check'])).exitCode).toBe(0);
  ci.write('agenthooks.yaml', JSON.stringify({ providers: ['claude', 'codex'], hooks: { guard } }));
  expect(await ci.agenthooks(['install', '--check'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`Would update ${settings}\nOut of date`),
  });
});
