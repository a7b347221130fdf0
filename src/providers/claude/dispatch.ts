import { isAbsolute, resolve } from 'node:path';
import type { AgentCommand, AgentReport, AgentRun, Isolation, ProviderDispatch, Usage } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { type CallWording, describeCall, describeRetry } from '../shared/steps.ts';
import { renderJobSettings } from './dispatch-settings.ts';
import { withoutMentions } from './mentions.ts';

const isolation: Isolation = {
  leftOut: [
    ...['CLAUDE.md', 'settings.json', 'settings.local.json', '.mcp.json', 'skills', 'agents', 'commands'],
    ...['plugins', 'hooks', 'tools', 'rules', 'workflows', 'agent-memory', 'memory', 'plans', 'config-sync'],
  ],
  durableDirectories: ['projects'],
  durableFiles: ['.credentials.json'],
  renderFiles: (place) => ({ 'settings.json': renderJobSettings(place, false) }),
};

export const dispatch: ProviderDispatch = {
  program: 'claude',
  configDirectory: {
    name: '.claude',
    variable: 'CLAUDE_CONFIG_DIR',
    isolation,
    readOnlyIsolation: {
      ...isolation,
      renderFiles: (place) => ({ 'settings.json': place.addGuards(renderJobSettings(place, true)) }),
    },
    // This keeps the macOS keychain's login in reach. Its item is named by a hash of the config directory as it is
    // spelled, or of this variable where that is set.
    keepLogin: (value, env) => ({
      CLAUDE_SECURESTORAGE_CONFIG_DIR:
        env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? (isAbsolute(value) ? value : resolve(value)),
    }),
  },
  apiKeyVariables: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as StreamEvent),
};

function buildCommand(run: AgentRun): AgentCommand {
  return {
    args: [
      ...['-p', '--output-format', 'stream-json', '--verbose'],
      ...['--permission-mode', run.bypassPermissions ? 'bypassPermissions' : 'acceptEdits'],
      ...(run.readOnly ? ['--tools', 'Read,Glob,Grep', '--strict-mcp-config', '--setting-sources', 'user'] : []),
      ...flagWith('--json-schema', run.answerSchema && JSON.stringify(run.answerSchema)),
      ...(run.lowEffort ? ['--effort', 'low'] : []),
      ...[...flagWith('--model', run.model), ...flagWith('--resume', run.resume)],
      ...run.roots.flatMap((root) => ['--add-dir', root]),
    ],
    input: run.prompt,
    // Claude refuses to bypass its checks as root, unless told that it is confined.
    env: { ...(run.contained && run.bypassPermissions && { IS_SANDBOX: '1' }), ...withoutMentions },
  };
}

interface StreamEvent {
  type?: string;
  subtype?: string;
  session_id?: string;
  parent_tool_use_id?: string | null;
  message?: { content?: { type?: string; text?: string; name?: string; input?: unknown }[] };
  result?: string;
  structured_output?: unknown;
  total_cost_usd?: number;
  modelUsage?: Record<string, Record<string, number>>;
  is_error?: boolean;
  errors?: string[];
  error?: string;
  error_status?: number | null;
  permission_denials?: { tool_name?: string }[];
}

const callWording: CallWording = { shell: 'Bash', keys: ['command', 'file_path', 'pattern', 'url', 'description'] };

function readEvent(event: StreamEvent): AgentReport {
  if (event.type === 'system' && event.subtype === 'init') return { sessionId: event.session_id };
  if (event.type === 'system' && event.subtype === 'api_retry') {
    const isLogin = event.error === 'authentication_failed';
    return {
      steps: [describeRetry(event.error_status, event.error)],
      refusedLogin: isLogin
        ? `Claude's login was refused (${event.error_status}). Run \`claude auth login\`, or check its key`
        : undefined,
    };
  }
  if (event.type === 'result') {
    const steps = event.permission_denials?.map(({ tool_name }) => `${tool_name} was not permitted`);
    const report = { steps, usage: listUsage(event), isTotal: true };
    if (event.is_error)
      return { ...report, error: event.result || event.errors?.join('; ') || event.subtype || 'the run failed' };
    const structured = event.structured_output ? JSON.stringify(event.structured_output) : undefined;
    return { ...report, message: structured ?? event.result, isStructured: structured !== undefined };
  }
  const blocks = Array.isArray(event.message?.content) ? event.message.content : [];
  const text = blocks.flatMap((block) => block.text ?? []).join('\n');
  if (event.type === 'user') return { isAskedAgain: text.startsWith('[structured-output-enforce]') };
  if (event.type !== 'assistant') return {};
  // Claude puts the API's errors in the model's mouth.
  if (event.error) return { steps: [`error: ${text}`] };
  return {
    message: event.parent_tool_use_id ? undefined : text,
    steps: blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ name, input }) => describeCall(name, input, callWording)),
  };
}

function listUsage({ modelUsage = {}, total_cost_usd: costUsd }: StreamEvent): Partial<Usage>[] {
  const models = Object.values(modelUsage).map(
    ({ inputTokens = 0, cacheCreationInputTokens = 0, cacheReadInputTokens = 0, outputTokens }) => ({
      inputTokens: inputTokens + cacheCreationInputTokens + cacheReadInputTokens,
      cachedTokens: cacheReadInputTokens,
      outputTokens,
    }),
  );
  return [...models, { costUsd }];
}
