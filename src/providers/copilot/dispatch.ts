import { join } from 'node:path';
import type { AgentCommand, AgentReport, AgentRun, IsolatedPlace, ProviderDispatch } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { readSettings } from '../shared/read-settings.ts';
import { type CallWording, describeCall, describeRetry } from '../shared/steps.ts';

// The variables that make Copilot load a part of a project's settings without trust.
const projectOptIns = ['REPO_HOOKS', 'WORKSPACE_MCP', 'EXTENSIONS'].map((part) => `GITHUB_COPILOT_PROMPT_MODE_${part}`);

export const dispatch: ProviderDispatch = {
  program: 'copilot',
  configDirectory: {
    name: '.copilot',
    variable: 'COPILOT_HOME',
    readOnlyIsolation: {
      leftOut: ['config.json', 'settings.json', 'mcp-config.json', 'lsp-config.json'],
      durableDirectories: ['session-state'],
      durableFiles: [],
      renderFiles: renderUntrustingFiles,
    },
  },
  apiKeyVariables: ['COPILOT_GITHUB_TOKEN'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as SessionEvent),
};

/**
 * Copies the user's config without its trusted folders. Copilot loads a project's hooks, servers and plugins in those,
 * and no flag takes trust away.
 */
function renderUntrustingFiles({ configDirectory, addGuards }: IsolatedPlace): Record<string, string> {
  const render = (name: string): string =>
    JSON.stringify({ ...readSettings(join(configDirectory, name), true), trustedFolders: undefined });
  return { 'config.json': render('config.json'), 'settings.json': addGuards(render('settings.json')) };
}

function buildCommand(run: AgentRun): AgentCommand {
  const eventFile = join(run.scratch, 'usage.json');
  return {
    eventFile,
    args: [
      '--output-format=json',
      `--usage-output-file=${eventFile}`,
      ...listPermissionFlags(run),
      ...(run.lowEffort ? ['--reasoning-effort=low'] : []),
      ...(run.resume === undefined ? [] : [`--resume=${run.resume}`]),
      ...flagWith('--model', run.model),
      ...run.roots.flatMap((root) => ['--add-dir', root]),
    ],
    input: run.prompt,
    // COPILOT_ALLOW_ALL is turned off, since it would approve every tool if inherited from the caller's shell.
    env: {
      COPILOT_ALLOW_ALL: 'false',
      ...(run.readOnly && Object.fromEntries(projectOptIns.map((name) => [name, 'false']))),
    },
  };
}

function listPermissionFlags({ readOnly, bypassPermissions }: AgentRun): string[] {
  // Some models get `rg` in place of `grep`.
  if (readOnly)
    return ['--available-tools', 'view', 'grep', 'rg', 'glob', '--disable-builtin-mcps', '--no-custom-instructions'];
  return [bypassPermissions ? '--allow-all' : '--allow-tool=write'];
}

interface SessionEvent {
  type?: string;
  /** Set on a subagent's events. */
  agentId?: string;
  sessionId?: string;
  /** Only in the usage file. */
  modelMetrics?: Record<string, { usage?: Record<string, number> }>;
  data?: { content?: string; message?: string; reason?: string; toolName?: string; arguments?: unknown };
}

const callWording: CallWording = { shell: 'bash', keys: ['command', 'path', 'pattern', 'url', 'description'] };

function readEvent({ type, agentId, sessionId, modelMetrics, data = {} }: SessionEvent): AgentReport {
  if (modelMetrics) {
    const usage = Object.values(modelMetrics).map(({ usage: { inputTokens, cacheReadTokens, outputTokens } = {} }) => ({
      inputTokens,
      outputTokens,
      cachedTokens: cacheReadTokens,
    }));
    return { usage, isTotal: true };
  }
  if (type === 'result') return { sessionId };
  if (type === 'tool.execution_start') return { steps: [describeCall(data.toolName, data.arguments, callWording)] };
  if (type === 'assistant.turn_retry') return { steps: [describeRetry(data.reason)] };
  if (agentId) return {};
  if (type === 'session.error') return { error: data.message ?? 'the run failed' };
  return type === 'assistant.message' ? { message: data.content } : {};
}
