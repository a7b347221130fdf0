import { join } from 'node:path';
import { listDirectory, readRegularFile } from '../../system/files.ts';
import type { AgentCommand, AgentRun, IsolatedPlace } from '../contracts/dispatch.ts';
import { listProjectFolders } from '../shared/project-folders.ts';
import { readSettings } from '../shared/read-settings.ts';

const deniedTools = [
  ...['run_shell_command', 'write_file', 'replace', 'invoke_agent', 'enter_plan_mode', 'exit_plan_mode'],
  ...['web_fetch', 'google_web_search', 'discovered_tool_*', 'mcp_*', 'read_mcp_resource', 'list_mcp_resources'],
];

// An approval mode is not enough: the person's own allow rules outrank it, and the model can leave plan mode.
const policy = `[[rule]]
toolName = ${JSON.stringify(deniedTools)}
decision = "deny"
priority = 999
`;

const loginVariables = /^(GEMINI_API_KEY|GOOGLE_(API_KEY|CLOUD_PROJECT|CLOUD_LOCATION|GENAI_USE_VERTEXAI))$/;

/** What a read-only run adds to Gemini's command. */
export function confineToReading(run: AgentRun): AgentCommand {
  if (!run.contained) checkNoSystemPolicies();
  const policyFile = join(run.scratch, 'read-only.toml');
  return {
    // An empty list would allow every server.
    args: ['--admin-policy', policyFile, '--allowed-mcp-server-names', 'agenthooks-none'],
    files: { [policyFile]: policy },
    env: {
      ...blankProjectVariables(run),
      // It loads settings before `--skip-trust` takes effect. So the project's stay out, and the user's hooks still run.
      GEMINI_CLI_TRUST_WORKSPACE: 'false',
      // Its sandbox would start it again, trusted from the start.
      GEMINI_SANDBOX: 'false',
    },
  };
}

/** The user's settings with our guards, and without further names for instruction files. */
export function renderReadOnlySettings({ configDirectory, addGuards }: IsolatedPlace): string {
  const settings = readSettings(join(configDirectory, 'settings.json'), true);
  return addGuards(JSON.stringify({ ...settings, context: { ...Object(settings.context), fileName: undefined } }));
}

function checkNoSystemPolicies(): void {
  const system = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  const directory = join(system, 'policies');
  if (!listDirectory(directory).some((name) => name.endsWith('.toml'))) return;
  throw new Error(
    `Gemini cannot be made read-only here: it ignores our policy because of those in ${directory}. Use another agent, or a container.`,
  );
}

/**
 * Gives an empty value to each variable in the project's `.env`, since Gemini leaves alone what is set. Once trusted,
 * it loads that file, where `BASH_ENV` would run a script and `AGENTHOOKS` would stop the guards. A name in mixed case
 * is skipped, as a line of an encoded value.
 */
function blankProjectVariables({ directory, inherited, contained }: AgentRun): Record<string, string> {
  const names = listProjectFolders(directory)
    .flatMap((folder) => [join(folder, '.env'), join(folder, '.gemini', '.env')])
    .flatMap((path) => [
      ...(readRegularFile(path) ?? '').matchAll(/^[^\S\n]*(?:export\s+)?([A-Z_][A-Z\d_]*|[a-z_]+)\s*[=:]/gm),
    ])
    .map(([, name = '']) => name);
  // A container's variables travel in the environment of its runtime, which needs ours as they are.
  const isSet = (name: string): boolean => name in inherited || (contained && name in process.env);
  return Object.fromEntries(
    names.filter((name) => !isSet(name) && !loginVariables.test(name)).map((name) => [name, '']),
  );
}
