// VS Code cannot be run here, so these payloads are written from the source of its chat extension.
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const ownNames = { UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' };
const terminal = (command) => ({ tool_name: 'run_in_terminal', tool_input: { command, explanation: 'Why' } });

async function arrange(hooks, providers = ['claude', 'copilot']) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers, hooks });
  const listCommands = (event) =>
    ['.github/hooks/agenthooks.json', '.claude/settings.local.json', '.claude/settings.json']
      .filter(sandbox.exists)
      .map((file) => JSON.parse(sandbox.read(file)).hooks)
      .flatMap((all) => all[event] ?? all[ownNames[event] ?? event[0].toLowerCase() + event.slice(1)] ?? [])
      .flatMap((item) => item.hooks ?? item)
      .map(({ bash, command }) => bash ?? command);
  let count = 0;
  /** Runs every entry for the event in turn, whatever its matcher. Returns the replies that say something. */
  const send = async (event, fields = {}) => {
    const input = JSON.stringify({
      timestamp: new Date(++count).toISOString(),
      hook_event_name: event,
      session_id: 'chat-1',
      transcript_path: `${sandbox.home}/workspaceStorage/1f/GitHub.copilot-chat/transcripts/chat-1.jsonl`,
      ...('tool_name' in fields && { tool_use_id: `call-${count}` }),
      ...fields,
      cwd: sandbox.root,
    });
    const replies = [];
    for (const command of listCommands(event)) {
      const { exitCode, stdout, stderr } = await sandbox.run('/bin/sh', ['-c', command], { input });
      expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
      if (stdout !== '{}') replies.push(JSON.parse(stdout));
    }
    return replies;
  };
  return { sandbox, send };
}

test.for(['copilot', 'claude', 'claude copilot'])(
  'through the entries of %s, each event runs its hooks once, and only the guarded command is denied',
  async (providers) => {
    const on = ['session-start', 'prompt', 'pre-shell', 'post-shell', 'subagent-start', 'subagent-stop', 'stop'];
    const record = { on, run: `node -p 'e = JSON.parse(fs.readFileSync(0)); e.provider + " " + e.event' >> ../log` };
    const guard = { on: 'pre-shell', command: 'git push', deny: 'No.' };
    const { sandbox, send } = await arrange({ record, guard }, providers.split(' '));
    const child = { agent_id: 'child-1', agent_type: 'Plan' };
    const turn = {
      SessionStart: { source: 'new' },
      UserPromptSubmit: { prompt: 'Go.' },
      PreToolUse: terminal('ls'),
      PostToolUse: { ...terminal('ls'), tool_response: 'a.txt' },
      SubagentStart: child,
      SubagentStop: { ...child, stop_hook_active: false },
      Stop: { stop_hook_active: false },
    };
    for (const [event, fields] of Object.entries(turn)) expect(await send(event, fields), event).toEqual([]);
    expect(sandbox.read('../log')).toBe(on.map((event) => `copilot ${event.replace('shell', 'tool')}\n`).join(''));

    const denial = { permissionDecision: 'deny', permissionDecisionReason: '[agenthooks] guard: No.' };
    expect(await send('PreToolUse', terminal('git push'))).toEqual([
      { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } },
    ]);
  },
);

test('guards see the files of its tools, and its MCP servers', async () => {
  const { sandbox, send } = await arrange(
    {
      files: { on: 'pre-tool', files: '.env', deny: 'No.' },
      server: { on: 'pre-tool', tool: 'mcp:github/create_*', deny: 'No.' },
    },
    ['copilot'],
  );
  const callsOn = (filePath) => ({
    read_file: { filePath, startLine: 1, endLine: 9 },
    create_file: { filePath, content: '' },
    replace_string_in_file: { filePath, oldString: 'a', newString: 'b' },
    multi_replace_string_in_file: { replacements: [{ filePath: sandbox.path('a') }, { filePath }] },
    apply_patch: { input: `*** Begin Patch\n*** Delete File: ${filePath}\n*** End Patch` },
    grep_search: { query: 'KEY', includePattern: filePath },
  });
  const listDenied = async (calls) => {
    const denied = [];
    for (const [tool_name, tool_input] of Object.entries(calls)) {
      const [reply] = await send('PreToolUse', { tool_name, tool_input });
      if (reply?.hookSpecificOutput.permissionDecision === 'deny') denied.push(tool_name);
    }
    return denied;
  };
  expect(await listDenied(callsOn(sandbox.path('.env')))).toEqual(Object.keys(callsOn('')));
  expect(await listDenied({ ...callsOn(sandbox.path('a.txt')), manage_todo_list: {} })).toEqual([]);
  expect(await listDenied({ mcp_github_create_issue: {}, mcp_github_get_issue: {} })).toEqual([
    'mcp_github_create_issue',
  ]);
});

test('context, a denied prompt and a failed stop come in the shapes that it reads', async () => {
  const { send } = await arrange({
    hello: { on: 'session-start', context: 'Hello.' },
    secret: { on: 'prompt', match: 'hunter2', deny: 'No.' },
    gate: { on: 'stop', run: 'echo Broken; exit 1' },
  });
  expect(await send('SessionStart', { source: 'new' })).toEqual([
    { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: expect.stringContaining('Hello.') } },
  ]);
  expect(await send('UserPromptSubmit', { prompt: 'hunter2' })).toMatchObject([{ decision: 'block' }]);
  expect(await send('Stop', { stop_hook_active: false })).toEqual([
    { hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason: expect.stringContaining('Broken') } },
  ]);
});
