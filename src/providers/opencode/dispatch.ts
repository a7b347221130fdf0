import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import type { AgentCommand, AgentReport, AgentRun, ProviderDispatch } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { type CallWording, describeCall } from '../shared/steps.ts';
import { checkNoProjectPlugins, listReadOnlyRules } from './dispatch-read-only.ts';

export const dispatch: ProviderDispatch = {
  program: 'opencode',
  // Its login and its sessions. Its settings are in ~/.config.
  configDirectory: { name: '.local/share/opencode' },
  apiKeyVariables: ['OPENCODE_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  forcedInstructions: { names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'], hasImports: false },
  buildCommand,
  readEvent: (event) => readEvent(event as StreamEvent),
};

// An agent's own rules outrank all others, and `plan` still runs commands.
const readOnlyAgent = 'agenthooks-read-only';

function buildCommand(run: AgentRun): AgentCommand {
  if (run.readOnly) checkNoProjectPlugins(run);
  const config = Object(parse(run.inherited.OPENCODE_CONFIG_CONTENT ?? ''));
  const roots = { external_directory: Object.fromEntries(run.roots.map((root) => [`${root}/*`, 'allow'])) };
  const [name, agent] = run.readOnly
    ? [readOnlyAgent, { mode: 'primary', permission: listReadOnlyRules(run) }]
    : ['build', { ...config.agent?.build, permission: { ...config.agent?.build?.permission, ...roots } }];
  const pluginFile = join(run.scratch, 'agenthooks.js');
  // A language server or a formatter is often a program in the project.
  const confinement = {
    lsp: false,
    formatter: false,
    plugin: [...(config.plugin ?? []), pathToFileURL(pluginFile).href],
  };
  const content = { ...config, ...(run.readOnly && confinement), agent: { ...config.agent, [name]: agent } };
  return {
    args: [
      ...['run', '--format', 'json', '--agent', name],
      ...(run.bypassPermissions ? ['--auto'] : []),
      ...(run.lowEffort ? ['--variant', 'low'] : []),
      ...[...flagWith('--model', run.model), ...flagWith('--session', run.resume)],
    ],
    input: run.prompt,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(content),
      ...(run.readOnly && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    },
    files: run.readOnly ? { [pluginFile]: run.addGuards() } : undefined,
  };
}

interface StreamEvent {
  type?: string;
  sessionID?: string;
  part?: {
    text?: string;
    tool?: string;
    state?: { input?: unknown };
    cost?: number;
    tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
  };
  error?: { name?: string; data?: { message?: string } };
}

const callWording: CallWording = { shell: 'bash', keys: ['command', 'filePath', 'pattern', 'url', 'description'] };

function readEvent({ type, sessionID: sessionId, part, error }: StreamEvent): AgentReport {
  if (type === 'text') return { sessionId, message: part?.text };
  if (type === 'error') return { sessionId, error: error?.data?.message ?? error?.name ?? 'the run failed' };
  if (type === 'step_finish' && part?.tokens) {
    const { input, output, reasoning, cache } = part.tokens;
    const tokens = {
      inputTokens: input + cache.read + cache.write,
      cachedTokens: cache.read,
      outputTokens: output + reasoning,
    };
    return { sessionId, usage: [{ ...tokens, costUsd: part.cost }] };
  }
  if (type !== 'tool_use') return { sessionId };
  return { sessionId, steps: [describeCall(part?.tool, part?.state?.input, callWording)] };
}
