import type { AgentCommand, AgentReport, AgentRun, Isolation, ProviderDispatch } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { type CallWording, describeCall } from '../shared/steps.ts';
import { confineToReading, renderReadOnlySettings } from './dispatch-read-only.ts';
import { escapeMentions } from './mentions.ts';

const isolation: Isolation = {
  leftOut: ['GEMINI.md', 'agents', 'commands', 'skills'],
  durableDirectories: ['tmp', 'history'],
  durableFiles: ['oauth_creds.json'],
  renderFiles: () => ({}),
};

export const dispatch: ProviderDispatch = {
  program: 'gemini',
  configDirectory: {
    name: '.gemini',
    variable: 'GEMINI_CLI_HOME',
    variableNamesHome: true,
    isolation,
    readOnlyIsolation: {
      ...isolation,
      leftOut: [...isolation.leftOut, 'settings.json'],
      renderFiles: (place) => ({ 'settings.json': renderReadOnlySettings(place) }),
    },
  },
  apiKeyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  forcedInstructions: { names: ['GEMINI.md'], hasImports: true },
  buildCommand,
  readEvent: (event) => readEvent(event as StreamEvent),
};

function buildCommand(run: AgentRun): AgentCommand {
  const confinement = run.readOnly ? confineToReading(run) : { args: [] };
  const writingMode = run.bypassPermissions ? 'yolo' : 'auto_edit';
  return {
    ...confinement,
    args: [
      // It refuses to start in a folder that is not trusted. This starts it there without the folder's settings.
      ...['--output-format', 'stream-json', '--skip-trust'],
      ...['--approval-mode', run.readOnly ? 'default' : writingMode],
      ...confinement.args,
      ...[
        ...flagWith('--model', run.model ?? (run.lowEffort ? 'flash' : undefined)),
        ...flagWith('--resume', run.resume),
      ],
      ...run.roots.flatMap((root) => ['--include-directories', root]),
    ],
    input: escapeMentions(run.prompt),
  };
}

interface StreamEvent {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  parameters?: unknown;
  status?: string;
  stats?: Record<string, number>;
  error?: { message?: string };
}

const callWording: CallWording = {
  shell: 'run_shell_command',
  keys: ['command', 'file_path', 'pattern', 'dir_path', 'query'],
};

function readEvent({ type, role, tool_name: name, ...event }: StreamEvent): AgentReport {
  if (type === 'init') return { sessionId: event.session_id };
  if (type === 'message' && role === 'assistant') return { fragment: event.content };
  if (type === 'result') {
    // Only the total counts the model's thoughts.
    const { input_tokens: inputTokens = 0, cached: cachedTokens, total_tokens: total = 0 } = event.stats ?? {};
    return {
      usage: [{ inputTokens, cachedTokens, outputTokens: total - inputTokens }],
      error: event.status === 'success' ? undefined : (event.error?.message ?? 'the run failed'),
    };
  }
  return type === 'tool_use' ? { steps: [describeCall(name, event.parameters, callWording)] } : {};
}
