import { describe, expect, test } from 'vitest';
import { findProvider, providers } from '../../../src/providers/table.ts';
import { readPayload } from '../support/fixtures.ts';

const deny = { decision: 'deny', reason: 'No.' };
const ask = { decision: 'ask', reason: 'Sure?' };
const input = { command: 'safe' };
const block = { decision: 'block', reason: 'No.' };
const denial = { permissionDecision: 'deny', permissionDecisionReason: 'No.' };
const specific = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });

/** For each provider: a native event, a verdict, and the exact reply. */
const replies = {
  claude: [
    ['PreToolUse', deny, specific('PreToolUse', denial)],
    ['PreToolUse', ask, specific('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'Sure?' })],
    ['PreToolUse', { input }, specific('PreToolUse', { updatedInput: input })],
    ['PermissionRequest', deny, specific('PermissionRequest', { decision: { behavior: 'deny', message: 'No.' } })],
    ['PermissionRequest', { decision: 'allow' }, specific('PermissionRequest', { decision: { behavior: 'allow' } })],
    ['PermissionRequest', ask, {}],
    ['SessionStart', { context: 'Hello.' }, specific('SessionStart', { additionalContext: 'Hello.' })],
    ['Stop', { ...deny, message: 'Note.' }, { ...block, systemMessage: 'Note.' }],
  ],
  codex: [
    ['PreToolUse', deny, specific('PreToolUse', denial)],
    ['PreToolUse', { input }, specific('PreToolUse', { permissionDecision: 'allow', updatedInput: input })],
    ['PostToolUse', { output: 'masked' }, { decision: 'block', reason: 'masked' }],
    ['PostToolUse', { output: ' ' }, { decision: 'block', reason: '(no output)' }],
    ['PreCompact', deny, { continue: false, stopReason: 'No.' }],
    ['Stop', deny, block],
  ],
  gemini: [
    ['BeforeTool', deny, deny],
    ['BeforeTool', ask, { ...ask, systemMessage: 'Sure?' }],
    ['BeforeTool', { input }, { hookSpecificOutput: { tool_input: input } }],
    ['AfterTool', { context: 'Mind.' }, { hookSpecificOutput: { additionalContext: 'Mind.' } }],
    ['AfterTool', { output: 'masked', context: 'Mind.' }, { decision: 'deny', reason: 'masked\n\nMind.' }],
  ],
  copilot: [
    ['preToolUse', deny, denial],
    ['preToolUse', { input }, { modifiedArgs: input }],
    ['permissionRequest', deny, { behavior: 'deny', message: 'No.' }],
    ['postToolUse', { output: 'masked' }, { modifiedResult: { resultType: 'success', textResultForLlm: 'masked' } }],
    ['agentStop', deny, block],
  ],
  cursor: [
    ['preToolUse', deny, { permission: 'deny', user_message: 'No.', agent_message: 'No.' }],
    ['preToolUse', { decision: 'allow', reason: 'Fine.', input }, { permission: 'allow', updated_input: input }],
    ['beforeReadFile', deny, { permission: 'deny', user_message: 'No.' }],
    ['beforeSubmitPrompt', deny, { continue: false, user_message: 'No.' }],
    ['sessionStart', { context: 'Hello.' }, { additional_context: 'Hello.' }],
    ['stop', deny, { followup_message: 'No.' }],
  ],
  opencode: [
    ['tool.execute.before', deny, deny],
    ['tool.execute.after', { output: 'masked' }, { output: 'masked' }],
  ],
  kimi: [
    ['PreToolUse', deny, { hookSpecificOutput: denial }],
    ['UserPromptSubmit', { ...deny, message: 'No.' }, { hookSpecificOutput: denial }],
    ['UserPromptSubmit', { context: 'Hello.', message: 'Note.' }, { message: 'Hello.\n\nNote.' }],
  ],
};

describe.for(providers)('$name', (provider) => {
  test.each(replies[provider.name])('on %s, %j', (native, verdict, reply) => {
    expect(JSON.parse(provider.encode(verdict, native))).toEqual(reply);
  });

  test('each text that the capability table says it honours is in the reply', () => {
    const text = 'the text';
    const verdicts = {
      deny: { decision: 'deny', reason: text },
      context: { context: text },
      input: { input: { text } },
      output: { output: text },
      message: { message: text },
    };
    for (const [native, { honours }] of Object.entries(provider.events)) {
      for (const effect of honours.filter((each) => each in verdicts))
        expect(provider.encode(verdicts[effect], native), `${effect} on ${native}`).toContain(text);
    }
  });
});

function answerCaptured(name, file, verdict) {
  const provider = findProvider(name);
  const call = provider.decode(readPayload(name, file), undefined);
  return { original: call.tool.output, reply: JSON.parse(provider.encode(verdict, call.native, call)) };
}

test.each([
  ['shell', (original) => ({ ...original, stdout: 'masked', stderr: '' })],
  ['read', (original) => ({ ...original, file: { ...original.file, content: 'masked' } })],
  ['mcp', () => 'masked'],
])("claude gets a new output in the shape of the %s tool's own", (tool, replace) => {
  const { original, reply } = answerCaptured('claude', `post-tool-use.${tool}.json`, { output: 'masked' });
  expect(reply).toEqual(specific('PostToolUse', { updatedToolOutput: replace(original) }));
});

test("gemini gets context on a failed tool after the error's own message", () => {
  const { original, reply } = answerCaptured('gemini', 'after-tool.read-failure.json', { context: 'Mind.' });
  expect(reply).toEqual({ decision: 'deny', reason: `${original.error.message}\n\nMind.` });
});

test('copilot gets a message as a line of progress before the reply', () => {
  const lines = findProvider('copilot').encode({ ...deny, message: 'Note.' }, 'agentStop');
  expect(lines.split('\n').map((line) => JSON.parse(line))).toEqual([{ type: 'progress', message: 'Note.' }, block]);
});
