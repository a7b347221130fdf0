import { parse } from 'jsonc-parser';
import { type AgentCommand, type AgentReport, type AgentRun, flagWith, type ProviderDispatch } from '../dispatch.ts';
import { readStrings } from '../tool-names.ts';

export const dispatch: ProviderDispatch = {
  program: 'opencode',
  // Its login and its sessions. Its settings are in ~/.config.
  configDirectory: { name: '.local/share/opencode' },
  apiKeyVariables: ['OPENCODE_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as StreamEvent),
};

const readOnlyAgent = 'agenthooks-read-only';
// An agent's own rules outrank all others, and `plan` still runs commands. Every MCP tool has an underscore in its name.
const readOnlyRules = { edit: 'deny', bash: 'deny', task: 'deny', '*_*': 'deny' };

function buildCommand(run: AgentRun): AgentCommand {
  const config = Object(parse(run.inherited.OPENCODE_CONFIG_CONTENT ?? ''));
  const roots = { external_directory: Object.fromEntries(run.roots.map((root) => [`${root}/*`, 'allow'])) };
  const [name, agent] = run.readOnly
    ? [readOnlyAgent, { mode: 'primary', permission: { ...readOnlyRules, ...roots } }]
    : ['build', { ...config.agent?.build, permission: { ...config.agent?.build?.permission, ...roots } }];
  return {
    args: [
      ...['run', '--format', 'json', '--agent', name],
      ...(run.bypassPermissions ? ['--auto'] : []),
      ...(run.lowEffort ? ['--variant', 'low'] : []),
      ...[...flagWith('--model', run.model), ...flagWith('--session', run.resume)],
    ],
    input: run.prompt,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent: { ...config.agent, [name]: agent } }) },
  };
}

interface StreamEvent {
  type?: string;
  sessionID?: string;
  part?: { text?: string; tool?: string; state?: { input?: unknown } };
  error?: { name?: string; data?: { message?: string } };
}

function readEvent({ type, sessionID: sessionId, part, error }: StreamEvent): AgentReport {
  if (type === 'text') return { sessionId, message: part?.text };
  if (type === 'error') return { sessionId, error: error?.data?.message ?? error?.name ?? 'the run failed' };
  if (type !== 'tool_use') return { sessionId };
  const [subject = ''] = readStrings(part?.state?.input, 'command', 'filePath', 'pattern', 'url', 'description');
  return { sessionId, steps: [`${part?.tool === 'bash' ? '$' : part?.tool} ${subject}`] };
}
