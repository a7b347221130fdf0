import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';
import { readFixture, replayFixtures } from '../support.ts';

const parent = 'f8906797-d9b3-4fce-b2be-7bad6e757322';
const child = 'fc24c45c-39bf-4eb5-8d75-94033f7f7737';

function listArguments(name) {
  const [, borrowed, native] = /^(claude-format-)?([A-Za-z]+)/.exec(name);
  return ['--provider', borrowed ? 'claude' : 'copilot', '--event', native];
}

async function arrange(hooks) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: ['claude', 'copilot'], hooks });
  const send = async (name, change = {}) => {
    const input = JSON.stringify({ ...JSON.parse(readFixture(sandbox, 'copilot', name)), ...change });
    return (await sandbox.agenthooks(['run', ...listArguments(name)], { input })).stdout;
  };
  return { sandbox, send };
}

test('every captured payload, in either dialect, reaches a hook as an event of Copilot', async () => {
  const shell = {
    event: 'pre-tool',
    native: 'preToolUse',
    tool: { name: 'bash', command: 'echo hi; env > ../shellenv' },
  };
  const patch = { files: ['p.txt'], tool: { class: 'edit', name: 'apply_patch' } };
  const mcp = { tool: { class: 'mcp', mcp: { server: 'demo', tool: 'echo_text' } } };
  expect(await replayFixtures('copilot', listArguments)).toMatchObject({
    'preToolUse-bash.json': shell,
    'claude-format-PreToolUse-Bash.json': shell,
    'preToolUse-apply_patch.json': patch,
    'claude-format-PreToolUse-apply_patch.json': patch,
    'preToolUse-mcp.json': mcp,
    'permissionRequest-mcp.json': mcp,
    'claude-format-PreToolUse-mcp.json': mcp,
    'claude-format-PreToolUse-Write.json': { files: ['a.txt'], tool: { class: 'edit', name: 'create' } },
    'claude-format-PostToolUse-Bash.json': { tool: { output: expect.stringMatching(/^hi\n/) } },
    'claude-format-SubagentStart.json': { event: 'subagent-start', session: { id: parent, agent: child } },
    'claude-format-Stop.json': { event: 'stop', native: 'agentStop' },
    'permissionRequest-edit.json': { event: 'permission', files: ['a.txt'] },
    'postToolUseFailure-view.json': { event: 'tool-error', tool: { class: 'read', output: 'Path does not exist' } },
    'preToolUse-bash-in-subagent.json': { session: { id: parent, agent: child } },
    'agentStop-in-subagent.json': { event: 'copilot:agentStop' },
    'userPromptSubmitted.json': { event: 'prompt', prompt: 'hello there' },
  });
});

test('each call of a batch, which shares a timestamp, is judged once through any number of entries', async () => {
  const { sandbox, send } = await arrange({ record: { on: 'pre-shell', run: 'echo ran >> log' } });
  const [own, borrowed] = ['preToolUse-bash.json', 'claude-format-PreToolUse-Bash.json'];
  for (const name of [own, own, borrowed, borrowed, borrowed, borrowed]) await send(name);
  expect(sandbox.read('log')).toBe('ran\nran\n');
});

test("a call that only Claude's entry covers is guarded, though another of its batch came through Copilot's", async () => {
  const { send } = await arrange({ guard: { on: 'pre-edit', deny: 'No.' } });
  await send('preToolUse-bash.json', { timestamp: 1000 });
  const reply = await send('claude-format-PreToolUse-Edit.json', { timestamp: new Date(1000).toISOString() });
  expect(JSON.parse(reply)).toEqual({
    permissionDecision: 'deny',
    permissionDecisionReason: '[agenthooks] guard: No.',
  });
});

test("a Claude that was started from Copilot's shell is still Claude", async () => {
  const { sandbox } = await arrange({ guard: { on: 'pre-shell', deny: 'No.' } });
  const { stdout } = await sandbox.agenthooks(['run', '--provider', 'claude'], {
    input: readFixture(sandbox, 'claude', 'pre-tool-use.shell.json'),
    env: { COPILOT_CLI: '1', COPILOT_PROJECT_DIR: sandbox.root, COPILOT_AGENT_SESSION_ID: parent },
  });
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('deny');
});

test('install writes a file of its own, which uninstall in another clone removes', async () => {
  const { sandbox } = await arrange({ guard: { on: 'pre-shell', deny: 'No.' } });
  const path = '.github/hooks/agenthooks.json';
  const { version, hooks } = JSON.parse(sandbox.read(path));
  expect([version, hooks.postToolUse]).toEqual([1, undefined]);
  expect(hooks.preToolUse).toEqual([
    {
      type: 'command',
      matcher: '^(bash|powershell)$',
      bash: expect.not.stringContaining(sandbox.base),
      powershell: 'exit 0',
      timeoutSec: 600,
    },
  ]);
  await sandbox.commitAll();
  const clone = await createSandbox();
  await clone.git('pull', '-q', sandbox.root);
  expect((await clone.agenthooks(['install', '--check'])).exitCode).toBe(0);
  await clone.agenthooks(['uninstall']);
  expect(clone.exists(path)).toBe(false);
});

test('doctor tells whether the folder is trusted, and whether hooks are switched off', async () => {
  const { sandbox } = await arrange({});
  const doctor = async () => (await sandbox.agenthooks(['doctor'])).stdout;
  expect(await doctor()).toContain('Copilot CLI: wired, not trusted');
  sandbox.write(
    `${sandbox.home}/.copilot/config.json`,
    `// Managed.\n${JSON.stringify({ trustedFolders: [sandbox.base] })}`,
  );
  sandbox.write('.github/copilot/settings.json', '{"disableAllHooks":true}');
  expect(await doctor()).toMatch(/Copilot CLI: wired, trusted[\s\S]*Remove "disableAllHooks"/);
});
