import { type AgentCommand, type AgentReport, type AgentRun, flagWith, type ProviderDispatch } from '../dispatch.ts';
import { readStrings } from '../tool-names.ts';

export const dispatch: ProviderDispatch = {
  program: 'copilot',
  configDirectory: { name: '.copilot', variable: 'COPILOT_HOME' },
  apiKeyVariables: ['COPILOT_GITHUB_TOKEN'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as SessionEvent),
};

function buildCommand(run: AgentRun): AgentCommand {
  return {
    args: [
      '--output-format=json',
      ...listPermissionFlags(run),
      ...(run.lowEffort ? ['--reasoning-effort=low'] : []),
      ...(run.resume === undefined ? [] : [`--resume=${run.resume}`]),
      ...flagWith('--model', run.model),
      ...run.roots.flatMap((root) => ['--add-dir', root]),
    ],
    input: run.prompt,
    // Inherited from the caller's shell, it would approve every tool.
    env: { COPILOT_ALLOW_ALL: 'false' },
  };
}

function listPermissionFlags({ readOnly, bypassPermissions }: AgentRun): string[] {
  // Some models get `rg` in place of `grep`.
  if (readOnly) return ['--available-tools', 'view', 'grep', 'rg', 'glob', '--disable-builtin-mcps'];
  return [bypassPermissions ? '--allow-all' : '--allow-tool=write'];
}

interface SessionEvent {
  type?: string;
  /** Set on a subagent's events. */
  agentId?: string;
  sessionId?: string;
  data?: { content?: string; message?: string; toolName?: string; arguments?: unknown };
}

function readEvent({ type, agentId, sessionId, data = {} }: SessionEvent): AgentReport {
  if (type === 'result') return { sessionId };
  if (type === 'tool.execution_start') {
    const [subject = ''] = readStrings(data.arguments, 'command', 'path', 'pattern', 'url', 'description');
    return { steps: [`${data.toolName === 'bash' ? '$' : data.toolName} ${subject}`] };
  }
  if (agentId) return {};
  if (type === 'session.error') return { error: data.message ?? 'the run failed' };
  return type === 'assistant.message' ? { message: data.content } : {};
}
