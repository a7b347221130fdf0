import { resolve } from 'node:path';
import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { decodeCommonFields, parseHookPayload } from '../shared/hook-payload.ts';
import { readServer } from '../shared/mcp-servers.ts';
import { joinParagraphs, outputAsReason } from '../shared/reply-text.ts';
import { namesFiles } from '../shared/tool-names.ts';
import { events } from './events.ts';
import { geminiHome } from './home.ts';
import { relay } from './relay.ts';

export const gemini: Provider = {
  name: 'gemini',
  title: 'Gemini CLI',
  events,
  tools: {
    shell: ['run_shell_command'],
    read: ['read_file', 'read_many_files'],
    edit: ['replace', 'write_file'],
    search: ['glob', 'grep_search', 'list_directory'],
    fetch: ['google_web_search', 'web_fetch'],
    agent: ['invoke_agent'],
    mcp: ['mcp_*'],
  },
  blindSpots: [
    "It turns git's hooks off in its shell, so only `pre-commit`, `pre-push` and `post-commit` run for its git commands, from its tool events.",
    'A commit or push made by a script, an alias or a background command passes no `pre-commit` or `pre-push` hook.',
    'A `pre-commit` hook sees what is staged before the command starts, and a `pre-push` hook sees the remote as it was last fetched.',
    'A commit that someone else makes in the same worktree during one of its commands counts as its own.',
    'It runs no project hook in a folder that is not trusted, even with `--skip-trust`.',
    "It reports no subagent's start or stop, and a subagent's tool calls look like the parent's, so a subagent can receive the parent's message.",
    'It reports no interrupt or failed turn, and `pre-compact` fires only for `/compress`.',
    '`ask` counts as `deny` when it runs headless.',
    'An idle session cannot be woken, so a message waits for the next prompt.',
  ],
  noOpinion: '{}',
  mergesIdenticalEntries: true,
  skipsGitHooks: true,
  sessionVariables: ['GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR', 'GEMINI_CWD', 'GEMINI_CLI', 'GEMINI_CLI_IN_SHELL'],
  isOwnProcess: (name) => name === 'gemini',
  sessionDirectory: () => process.cwd(),
  hookSettings: { home: geminiHome, inHome: ['settings.json'], inProject: ['.gemini/settings.json'] },
  decode,
  encode,
  relay,
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
  loadSetup: async () => (await import('./setup.ts')).createSetup(gemini),
};

function decode(raw: unknown, subscribed: string | undefined): ProviderCall {
  const payload = parseHookPayload(raw);
  const call = decodeCommonFields(payload, subscribed, gemini.tools);
  const { tool, native, cwd } = call;
  if (tool?.mcp) tool.mcp = readMcpName(tool.name, payload.mcp_context);
  return {
    ...call,
    mcpServer: tool?.mcp && readServer(tool.mcp.server, payload.mcp_context),
    event: Object(payload.tool_response).error ? 'tool-error' : undefined,
    paths: tool && namesFiles(tool) ? listPaths(tool.input) : [],
    commandDirectory: readStrings(tool?.input, 'dir_path').map((path) => resolve(cwd, path))[0],
    // Headless, it puts the context from the session's start, with `<` escaped, in front of the prompt.
    prompt: call.prompt?.replace(/^<hook_context>[^<]*<\/hook_context>\n\n/, ''),
    // It fires before nearly every model request, whether or not it goes on to compress anything.
    nativeOnly: native === 'PreCompress' && payload.trigger === 'auto',
    cleared: payload.source === 'clear' || payload.reason === 'clear',
  };
}

function readMcpName(name: string, context: unknown): { server: string; tool: string } {
  const [, guess = '', ...rest] = name.split('_');
  const [server = guess, tool = rest.join('_')] = readStrings(context, 'server_name', 'tool_name');
  return { server, tool };
}

function listPaths(input: unknown): string[] {
  const included = [Object(input).include].flat().filter((path) => typeof path === 'string');
  return [...readStrings(input, 'file_path', 'dir_path'), ...included];
}

function encode(
  { decision, reason, context, input, output, message }: Verdict,
  _: string,
  call?: ProviderCall,
): string {
  // Of a failed tool the model gets only the error's message, so context must go in a new one.
  const failure = context && readStrings(Object(call?.tool?.output).error, 'message')[0];
  const result = output === undefined ? failure : readModelsPart(output);
  if (result !== undefined) {
    return JSON.stringify({
      decision: 'deny',
      reason: joinParagraphs(outputAsReason(result), context),
      systemMessage: message,
    });
  }
  return JSON.stringify({
    decision,
    reason,
    // Its confirmation dialog shows this, and not the reason.
    systemMessage: decision === 'ask' ? joinParagraphs(reason, message) : message,
    hookSpecificOutput: (context ?? input) && { additionalContext: context, tool_input: input },
  });
}

/** Of a replacement in the shape of Gemini's own result, the part that the model would get. */
function readModelsPart(output: unknown): unknown {
  const { error, llmContent } = Object(output);
  return llmContent === undefined ? output : (error?.message ?? llmContent);
}
