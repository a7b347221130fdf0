// The copies of the committed entries, in the person's own files, for where an agent would miss the committed ones.
import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntries } from '../../support/entries.ts';
import { snapshot } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';

const localFile = '.claude/settings.local.json';
const guard = { on: 'pre-shell', deny: 'No.' };
const userFiles = {
  codex: '.codex/hooks.json',
  copilot: '.copilot/hooks/agenthooks.json',
  cursor: '.cursor/hooks.json',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/plugins/agenthooks.js',
};

/** A person who has every agent. */
async function arrange() {
  const sandbox = await createSandbox();
  for (const name of ['claude', ...Object.keys(userFiles)]) sandbox.write(`../bin/${name}`, '', 0o755);
  sandbox.env.PATH += `:${sandbox.path('../bin')}`;
  const listCopies = () => Object.keys(userFiles).filter((name) => sandbox.exists(join(sandbox.home, userFiles[name])));
  const readUserEntries = () => readEntries(sandbox, join(sandbox.home, '.claude/settings.json'), 'PreToolUse');
  return { sandbox, listCopies, readUserEntries };
}

const everyAgent = { providers: ['claude', ...Object.keys(userFiles)], hooks: { guard } };

test("Claude's copy stays out of git and of --check, and uninstall restores the person's file", async () => {
  const { sandbox } = await arrange();
  const original = '{\n  "permissions": { "allow": ["Bash(ls)"] }\n}\n';
  sandbox.write(localFile, original);
  await sandbox.install({ providers: 'claude', hooks: { guard } });
  expect(readEntries(sandbox, localFile, 'PreToolUse')).toEqual(
    readEntries(sandbox, '.claude/settings.json', 'PreToolUse'),
  );
  expect(sandbox.exists(join(sandbox.home, '.claude'))).toBe(false);
  await sandbox.commitAll();
  expect(await sandbox.git('ls-files')).toBe('.claude/settings.json\nagenthooks.yaml');

  const clone = await createSandbox();
  await clone.git('pull', '-q', sandbox.root);
  expect(await clone.agenthooks(['install', '--check'])).toMatchObject({ exitCode: 0, stdout: 'Up to date.' });
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read(localFile)).toBe(original);
});

test("the main checkout's copy serves the configs of all worktrees, whichever installed last", async () => {
  const { sandbox } = await arrange();
  await sandbox.install({ providers: 'claude', hooks: { guard } });
  await sandbox.commitAll();
  const cwd = sandbox.path('../linked');
  await sandbox.git('worktree', 'add', '-q', cwd);
  sandbox.write('../linked/agenthooks.yaml', 'providers: claude\nhooks:\n  guard: { on: pre-read, deny: No. }\n');
  await sandbox.agenthooks(['install'], { cwd, reject: true });
  const matcher = new RegExp(JSON.parse(sandbox.read(localFile)).hooks.PreToolUse[0].matcher);
  expect(['Bash', 'Read', 'Write'].filter((name) => matcher.test(name))).toEqual(['Bash', 'Read']);
  expect((await sandbox.agenthooks(['install'])).stdout).not.toContain(localFile);
  await sandbox.agenthooks(['uninstall'], { cwd, reject: true });
  expect(sandbox.exists(localFile)).toBe(false);
});

test("a local file that git tracks is left alone, and the copy goes in the user's", async () => {
  const { sandbox, readUserEntries } = await arrange();
  sandbox.write(localFile, '{}');
  await sandbox.commitAll();
  await sandbox.install({ providers: 'claude', hooks: { guard } });
  expect([sandbox.read(localFile), readUserEntries().length]).toEqual(['{}', 1]);
});

// As in a container, whose install must not take the copy from the host that shares the clone.
test.skipIf(process.getuid() !== 0)("a checkout that someone else owns gets the user's copy as well", async () => {
  const { sandbox, readUserEntries } = await arrange();
  await sandbox.git('config', '--global', 'safe.directory', '*');
  chownSync(sandbox.root, 1234, 1234);
  await sandbox.install({ providers: 'claude', hooks: { guard } });
  expect([readEntries(sandbox, localFile, 'PreToolUse').length, readUserEntries().length]).toEqual([1, 1]);
});

test("a copy in the user's file is announced, and does nothing in another repository", async () => {
  const { sandbox } = await arrange();
  const { stdout } = await sandbox.install({ providers: 'gemini', hooks: { guard } });
  expect(stdout).toContain('Gemini CLI: Your own settings have a copy');
  await sandbox.git('init', '-q', '../other');
  const [command] = readEntries(sandbox, join(sandbox.home, userFiles.gemini), 'BeforeTool');
  const call = (cwd) => {
    const input = JSON.stringify({
      session_id: cwd,
      cwd,
      tool_name: 'run_shell_command',
      tool_input: { command: 'x' },
    });
    return sandbox.run('/bin/sh', ['-c', command], { cwd, input });
  };
  expect(await call(sandbox.path('../other'))).toMatchObject({ exitCode: 0, stdout: '{}', stderr: '' });
  expect(JSON.parse((await call(sandbox.path('.gemini'))).stdout).decision).toBe('deny');
});

test('a broken local file is named, and the committed entries are still written', async () => {
  const { sandbox } = await arrange();
  sandbox.write(localFile, '{ // mine\n}');
  await expect(sandbox.install({ providers: 'claude', hooks: { guard } })).rejects.toThrow(`${localFile}:1: a comment`);
  expect(readEntries(sandbox, '.claude/settings.json', 'PreToolUse')).toHaveLength(1);
});

test("the user's files stand in until every checkout has the entries, or for good where subdirectories lack them", async () => {
  const { sandbox, listCopies } = await arrange();
  const isWired = async () => !/not wired/.test((await sandbox.agenthooks(['doctor'])).stdout);
  await sandbox.commitAll();
  await sandbox.install(everyAgent);
  expect(listCopies()).toEqual(Object.keys(userFiles));

  await sandbox.git('worktree', 'add', '-q', '../early');
  await sandbox.commitAll();
  await sandbox.install(everyAgent);
  expect(listCopies()).toEqual(Object.keys(userFiles));

  await sandbox.git('worktree', 'remove', '../early');
  expect(await isWired()).toBe(true);
  await sandbox.install(everyAgent);
  expect(listCopies()).toEqual(['cursor', 'gemini']);
  expect(await isWired()).toBe(true);

  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(Object.keys(snapshot(sandbox.home)).filter((path) => !path.startsWith('.local/'))).toEqual(['.gitconfig']);
});

test('an agent that is not on PATH gets a copy in the home directory only once it has been used', async () => {
  const sandbox = await createSandbox();
  sandbox.env.PATH = '/usr/bin:/bin';
  await sandbox.install(everyAgent);
  sandbox.write(join(sandbox.home, '.cursor/chats/one'), '');
  await sandbox.install(everyAgent);
  expect(Object.values(userFiles).filter((name) => sandbox.exists(join(sandbox.home, name)))).toEqual([
    userFiles.cursor,
  ]);
});
