import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const file = '.gemini/settings.json';
const guard = { on: 'pre-edit', deny: 'No.' };
const listMatchers = (text) =>
  Object.fromEntries(Object.entries(JSON.parse(text).hooks).map(([native, [group]]) => [native, group.matcher]));

test('comments survive an install, and uninstall restores the bytes', async () => {
  const sandbox = await createSandbox();
  const original = '// Ours\n{\n\t"hooks": {\n\t\t/* none yet */\n\t},\n\t"ui": { "theme": "x" } // why not\n}\n';
  sandbox.write(file, original);
  await sandbox.install({ providers: 'gemini', mcp: true, hooks: { guard } });
  for (const text of ['// Ours', '/* none yet */', '// why not', 'BeforeTool', 'mcpServers']) {
    expect(sandbox.read(file)).toContain(text);
  }
  expect((await sandbox.agenthooks(['install', '--check'])).exitCode).toBe(0);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read(file)).toBe(original);
});

test.for([
  { on: 'pre-edit', BeforeTool: '^(replace|write_file)$' },
  { on: 'tool-error', tool: 'mcp', AfterTool: '^(mcp_.*)$' },
  { on: 'pre-push', BeforeTool: '^(run_shell_command)$' },
  { on: 'post-commit', BeforeTool: '^(run_shell_command)$', AfterTool: '^(run_shell_command)$' },
])('a hook on $on subscribes only the tools that it needs', async ({ on, tool, ...matchers }) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'gemini', hooks: { check: { on, tool, run: 'true' } } });
  const always = { SessionStart: undefined, BeforeAgent: undefined, AfterAgent: undefined, SessionEnd: undefined };
  expect(listMatchers(sandbox.read(file))).toStrictEqual({ ...always, ...matchers });
});

test("what only a local hook needs goes in the user's file, under GEMINI_CLI_HOME", async () => {
  const sandbox = await createSandbox();
  sandbox.env.GEMINI_CLI_HOME = join(sandbox.base, 'moved');
  const userFile = join(sandbox.env.GEMINI_CLI_HOME, file);
  sandbox.write('agenthooks.local.yaml', JSON.stringify({ hooks: { guard } }));
  await sandbox.install({ providers: 'gemini' });
  expect(sandbox.read(file)).not.toContain('BeforeTool');
  expect(Object.keys(listMatchers(sandbox.read(userFile)))).toEqual(['BeforeTool']);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect([sandbox.exists('.gemini'), sandbox.exists(userFile)]).toEqual([false, false]);
});

test('doctor names an untrusted folder, and entries that are switched off', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'gemini', hooks: { guard } });
  const writeUserFile = (name, value) => sandbox.write(join(sandbox.home, '.gemini', name), JSON.stringify(value));
  const examine = async () => (await sandbox.agenthooks(['doctor'])).stdout;
  writeUserFile('trustedFolders.json', { [sandbox.base]: 'TRUST_FOLDER', [sandbox.root]: 'DO_NOT_TRUST' });
  expect(await examine()).toContain('not trusted this folder');
  writeUserFile('trustedFolders.json', { [sandbox.path('../sibling')]: 'TRUST_PARENT' });
  expect(await examine()).not.toContain('not trusted this folder');
  writeUserFile('settings.json', { hooksConfig: { disabled: ['agenthooks'] } });
  expect(await examine()).toContain('Our entries are switched off.');
});
