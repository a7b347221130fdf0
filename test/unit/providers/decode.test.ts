import { describe, expect, test } from 'vitest';
import { findCaller, findProvider, providers } from '../../../src/providers/table.ts';
import { listPayloads, readPayload } from '../support/fixtures.ts';

const inRepo = (name) => `/home/dev/repo/${name}`;

/** For each provider, what some of its captured payloads must decode to. */
const expected = {
  claude: {
    'pre-tool-use.shell': { native: 'PreToolUse', paths: [], tool: { class: 'shell', command: 'echo hello' } },
    'pre-tool-use.shell-in-subagent': { subagent: { id: 'a03eb3162cc32146b' } },
    'pre-tool-use.read': { paths: [inRepo('README.md')], tool: { class: 'read' } },
    'pre-tool-use.web-fetch': { tool: { class: 'fetch' } },
    'pre-tool-use.mcp-plugin': { tool: { class: 'mcp', mcp: { server: 'plugin:pl:ps', tool: 'echo' } } },
    'post-tool-use.edit': { paths: [inRepo('a.txt')], tool: { class: 'edit' } },
    'post-tool-use-failure.shell': { tool: { output: 'Exit code 3\noops' } },
    'user-prompt-submit': { prompt: 'hello', injected: false, turnId: 'f3b47127-962e-4adf-ae33-6a74f43d4107' },
    'user-prompt-submit.task-notification': { injected: true },
    'session-start.clear': { cleared: true },
    'session-start.resume': { cleared: false },
    'session-end.clear': { cleared: true },
    stop: { continued: false },
    'stop.continued': { continued: true },
    'subagent-stop': { nativeOnly: false },
    'subagent-stop.compaction': { nativeOnly: true },
  },
  codex: {
    'pre-tool-use.apply-patch-multi': { paths: ['f.txt', 'd.txt', 'sub/g.txt', 'gone.txt'], tool: { class: 'edit' } },
    'pre-tool-use.bash-in-subagent': { subagent: { id: expect.any(String) } },
    'pre-tool-use.mcp': { tool: { mcp: { server: 'my_demo', tool: 'echo_text' } } },
    'pre-tool-use.view-image': { paths: [expect.stringMatching(/p\.png$/)], tool: { class: 'read' } },
    'pre-tool-use.spawn-agent-v1': { tool: { class: 'agent' } },
    'pre-tool-use.spawn-agent-v2': { tool: { class: 'agent' } },
    'post-tool-use.bash': { tool: { id: 'call_1', command: 'echo hi', output: 'hi\n' } },
    'permission-request.bash': { native: 'PermissionRequest', tool: { id: '' } },
  },
  gemini: {
    'before-tool.shell': { tool: { class: 'shell', command: 'echo hello' } },
    'before-tool.read': { paths: [expect.stringMatching(/README\.md$/)], tool: { class: 'read' } },
    'before-tool.mcp': { tool: { mcp: { server: 'demo', tool: 'echo' } }, mcpServer: { name: 'demo' } },
    'after-tool.shell-failure': { event: undefined },
    'after-tool.read-failure': { native: 'AfterTool', event: 'tool-error' },
    'before-agent': { prompt: 'delegate' },
    'after-agent.continued': { continued: true },
    'pre-compress': { nativeOnly: true },
    'session-start.clear': { cleared: true },
  },
  copilot: {
    'preToolUse-bash': { native: 'preToolUse', tool: { class: 'shell', command: 'echo hi; env > ../shellenv' } },
    'claude-format-PreToolUse-Bash': { native: 'preToolUse', tool: { class: 'shell', name: 'bash' } },
    'preToolUse-apply_patch': { paths: ['p.txt'], tool: { class: 'edit', name: 'apply_patch' } },
    'claude-format-PreToolUse-apply_patch': { paths: ['p.txt'], tool: { class: 'edit', name: 'apply_patch' } },
    'preToolUse-mcp': { tool: { mcp: { server: 'demo', tool: 'echo_text' } }, mcpServer: undefined },
    'permissionRequest-mcp': { tool: { mcp: { server: 'demo', tool: 'echo_text' } }, mcpServer: { name: 'demo' } },
    'postToolUseFailure-view': { tool: { class: 'read', output: 'Path does not exist' } },
    'preToolUse-bash-in-subagent': {
      sessionId: 'f8906797-d9b3-4fce-b2be-7bad6e757322',
      subagent: { id: 'fc24c45c-39bf-4eb5-8d75-94033f7f7737' },
    },
    'claude-format-Stop': { native: 'agentStop', nativeOnly: false },
    'agentStop-in-subagent': { nativeOnly: true },
    'agentStop-continued': { continued: true },
    userPromptSubmitted: { prompt: 'hello there' },
  },
  opencode: {
    'chat.message': { prompt: '"hello there"' },
    'tool.execute.before-bash': { tool: { class: 'shell', command: 'echo hi; env > shellenv' } },
    'tool.execute.before-apply_patch': { paths: ['p.txt'], tool: { class: 'edit' } },
    'tool.execute.before-task': { tool: { class: 'agent' } },
    'tool.execute.after-bash': { tool: { id: 'call_my2wbj0d2', output: 'hi\n' } },
    'event-message.part.updated-tool-error': {
      native: 'message.part.updated',
      tool: { class: 'read', output: expect.stringContaining('File not found') },
    },
  },
  kimi: {
    UserPromptSubmit: { prompt: 'hello there' },
    'PreToolUse-Edit': { paths: [expect.stringMatching(/a\.txt$/)], tool: { class: 'edit' } },
    'PreToolUse-mcp': { tool: { mcp: { server: 'demo', tool: 'echo_text' } } },
    'PostToolUse-Bash': { tool: { class: 'shell', id: 'call_my2wa26q1', output: 'hi\n' } },
    'PostToolUseFailure-Bash': { nativeOnly: false, tool: { output: expect.stringContaining('code 3') } },
    SubagentStop: { subagent: { id: 'coder', type: 'coder' } },
  },
};

/** A payload that does not name its event came through an entry that does, as its file's name does here. */
function decodeCaptured(name, file) {
  const payload = readPayload(name, file);
  const subscribed = payload.type ?? file.replace(/^claude-format-/, '').replace(/(-.*)?\.json$/, '');
  return findProvider(name).decode(payload, subscribed);
}

describe.each(Object.keys(expected))('%s', (name) => {
  const provider = findProvider(name);

  test.each(listPayloads(name))('%s is a known event of a session, also through a borrowed entry', (file) => {
    const call = decodeCaptured(name, file);
    expect(Object.keys(provider.events)).toContain(call.native);
    expect(call).toMatchObject({ sessionId: expect.stringMatching(/\w/), cwd: expect.stringMatching(/^\//) });
    const owner = file.startsWith('claude-format') ? findProvider('claude') : provider;
    expect(findCaller(owner, readPayload(name, file)).name).toBe(name);
  });

  test.each(Object.entries(expected[name]))('%s is decoded', (file, call) => {
    expect(decodeCaptured(name, `${file}.json`)).toMatchObject(call);
  });
});

// Cursor cannot be run here, so these payloads are written from its documentation.
test.each([
  [
    'preToolUse',
    { tool_name: 'Shell', tool_input: { command: 'ls' }, cwd: '' },
    { cwd: '/repo', tool: { class: 'shell', command: 'ls' } },
  ],
  ['beforeShellExecution', { command: 'ls', cwd: '/repo/sub' }, { cwd: '/repo/sub', tool: { command: 'ls' } }],
  ['afterFileEdit', { file_path: '/repo/a.ts' }, { paths: ['/repo/a.ts'], tool: { class: 'edit' } }],
  [
    'beforeMCPExecution',
    { tool_name: 'search', tool_input: '{"q":"x"}', mcp_server_name: 'docs' },
    { tool: { input: { q: 'x' }, mcp: { server: 'docs', tool: 'search' } } },
  ],
  ['stop', { status: 'completed', loop_count: 1 }, { continued: true, endsTurn: false }],
  ['stop', { status: 'aborted', loop_count: 0 }, { continued: false, endsTurn: true, nativeOnly: true }],
  ['subagentStop', { subagent_type: 'explore', status: 'error' }, { subagent: { id: 'explore' }, endsTurn: false }],
])("cursor's %s with %j is decoded, also through Claude's entry", (native, fields, call) => {
  const common = { conversation_id: 'chat-1', cursor_version: '2026.09.10', workspace_roots: ['/repo'] };
  const payload = { ...common, hook_event_name: native, ...fields };
  const caller = findCaller(findProvider('claude'), payload);
  expect(caller.decode(payload, undefined)).toMatchObject({ native, sessionId: 'chat-1', ...call });
});

test.for(providers)('$name refuses a payload without a session', (provider) => {
  const [native] = Object.keys(provider.events);
  for (const payload of [null, 7, 'text', [], {}])
    expect(() => provider.decode(payload, native), JSON.stringify(payload)).toThrow('expected a JSON object');
});
