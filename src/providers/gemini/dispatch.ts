import { join } from 'node:path';
import { type AgentCommand, type AgentReport, type AgentRun, flagWith, type ProviderDispatch } from '../dispatch.ts';
import { readStrings } from '../tool-names.ts';

export const dispatch: ProviderDispatch = {
  program: 'gemini',
  configDirectory: {
    name: '.gemini',
    isolation: {
      leftOut: ['GEMINI.md', 'agents', 'commands', 'skills'],
      durableDirectories: ['tmp', 'history'],
      durableFiles: ['oauth_creds.json'],
      renderFiles: () => ({}),
    },
  },
  apiKeyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as StreamEvent),
};

// An approval mode is not enough: the person's own allow rules outrank it, and the model can leave plan mode.
const readOnlyPolicy = `[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "invoke_agent", "enter_plan_mode", "exit_plan_mode", "discovered_tool_*", "mcp_*"]
decision = "deny"
priority = 999
`;

function buildCommand(run: AgentRun): AgentCommand {
  const policyFile = join(run.scratch, 'read-only.toml');
  const writingMode = run.bypassPermissions ? 'yolo' : 'auto_edit';
  return {
    args: [
      // It refuses to start in a folder that is not trusted. This starts it there without the folder's settings.
      ...['--output-format', 'stream-json', '--skip-trust'],
      ...['--approval-mode', run.readOnly ? 'default' : writingMode],
      ...(run.readOnly ? ['--admin-policy', policyFile] : []),
      ...[
        ...flagWith('--model', run.model ?? (run.lowEffort ? 'flash' : undefined)),
        ...flagWith('--resume', run.resume),
      ],
      ...run.roots.flatMap((root) => ['--include-directories', root]),
    ],
    input: run.prompt,
    files: run.readOnly ? { [policyFile]: readOnlyPolicy } : undefined,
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
  error?: { message?: string };
}

function readEvent({ type, role, tool_name: name, ...event }: StreamEvent): AgentReport {
  if (type === 'init') return { sessionId: event.session_id };
  if (type === 'message' && role === 'assistant') return { fragment: event.content };
  if (type === 'result' && event.status !== 'success') return { error: event.error?.message ?? 'the run failed' };
  if (type !== 'tool_use') return {};
  const [subject = ''] = readStrings(event.parameters, 'command', 'file_path', 'pattern', 'dir_path', 'query');
  return { steps: [`${name === 'run_shell_command' ? '$' : name} ${subject}`] };
}
