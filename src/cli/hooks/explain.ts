import { relative, resolve } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { describeUnknownEvent, listEventNames } from '../../config/catalog.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listLikelyChanges } from '../../hooks/git/manual-changes.ts';
import type { Occasion } from '../../hooks/match/conditions.ts';
import { type Explanation, explainHooks } from '../../hooks/match/explain-hooks.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import type { FileSet } from '../../hooks/match/select-hooks.ts';
import { openTerminal, type Terminal } from '../../hooks/report/terminal.ts';
import type { HookEvent, Tool, ToolClass } from '../../protocol/event.ts';
import { isGitEvent, shorthands, toolClasses } from '../../protocol/event-names.ts';
import { classifyTool } from '../../providers/shared/tool-names.ts';
import { findProvider, providers } from '../../providers/table.ts';
import { usageError } from '../../system/errors.ts';
import { isInside } from '../../system/paths.ts';
import {
  type JsonOption,
  printResult,
  type RegisterCommand,
  refuseRepeats,
  withJsonOption,
} from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

interface ExplainOptions extends JsonOption {
  command?: string;
  files?: string | string[];
  tool?: string;
  prompt?: string;
  branch?: string;
  by?: string;
}

const shownFiles = 5;

export const registerExplain: RegisterCommand = (cli) => {
  withJsonOption(
    cli.command('explain <event> [...paths]', 'Show which hooks an event would fire and why, running nothing'),
  )
    .option('--command <text>', 'The shell command')
    .option('--files <path>', "This path and those that follow it (default: the event's files as of now)")
    .option('--tool <name>', 'A tool class, a native name, or mcp:<server>/<tool>')
    .option('--prompt <text>', 'The prompt')
    .option('--branch <name>', 'The branch (default: the current one)')
    .option('--by <who>', 'Who ran git: agent or person (default: whoever runs this)')
    .example('  agenthooks explain pre-shell --command "git push -f"')
    .example('  agenthooks explain post-edit --files src/a.ts')
    .action(explain);
};

async function explain(name: string, rest: string[], options: ExplainOptions): Promise<void> {
  if (!listEventNames(providers).includes(name)) throw usageError(describeUnknownEvent(name, providers));
  if (rest.length > 0 && options.files === undefined)
    throw usageError(`unexpected "${rest[0]}". Put paths after --files, and a command in quotes.`);
  refuseRepeats(options, ['branch', 'by']);
  const { by, branch } = options;
  if (by !== undefined && by !== 'agent' && by !== 'person')
    throw usageError(`--by expects agent or person, and got "${by}".`);
  const workspace = findCurrentWorkspace();
  const paths = options.files === undefined ? undefined : [options.files, rest].flat();
  const event = imagineEvent(name, workspace.root, options, paths);
  const files = await listFiles(workspace, event.event, paths);
  const occasion: Occasion = { event, workspace, by, branches: branch === undefined ? undefined : [branch] };
  const hooks = explainHooks(readConfig(workspace, providers, builtins).hooks, occasion, files);
  const { notices } = loadConfigInForce(workspace);
  const terminal = openTerminal('stdout');
  printResult(options, { event: name, hooks, notices }, [
    ...hooks.toSorted((a, b) => Number(b.fires) - Number(a.fires)).flatMap((hook) => renderHook(terminal, hook)),
    ...(hooks.some(({ fires }) => fires) ? [] : ['No hook would fire.']),
    ...notices.map((notice) => `${terminal.paint('yellow', '!')} This is the config as it stands. ${notice}`),
  ]);
}

function imagineEvent(name: string, root: string, options: ExplainOptions, paths: string[] | undefined): HookEvent {
  const [provider = 'manual', native = name] = name.includes(':') ? name.split(':') : [];
  const shorthand = shorthands.get(name);
  const event = shorthand?.events[0] ?? findProvider(provider)?.events[native]?.event ?? name;
  const tool = imagineTool(options, shorthand?.class, paths);
  return {
    provider,
    event,
    native,
    session: { id: '' },
    cwd: root,
    root,
    files: [],
    tool,
    prompt: options.prompt,
    raw: {},
  };
}

function imagineTool(
  { command, tool = '' }: ExplainOptions,
  implied: ToolClass | undefined,
  paths: string[] | undefined,
): Tool | undefined {
  const [, server, mcpTool = ''] = /^mcp:([^/]+)\/?(.*)$/.exec(tool) ?? [];
  const named = toolClasses.find((each) => each === tool || (server && each === 'mcp'));
  const native = providers.map(({ tools }) => classifyTool(tools, tool)).find((each) => each !== 'other');
  const toolClass = implied ?? named ?? native ?? (command === undefined ? tool && 'other' : 'shell');
  if (!toolClass) return undefined;
  return {
    class: toolClass,
    name: tool,
    id: '',
    input: [command, paths],
    command,
    mcp: server ? { server, tool: mcpTool } : undefined,
  };
}

/** Lists the files of the imagined event. Named paths need not exist: an agent may be about to create them. */
async function listFiles(
  { root, gitDirectory }: Workspace,
  event: string,
  paths: string[] | undefined,
): Promise<FileSet> {
  if (!paths && gitDirectory && (isGitEvent(event) || event.endsWith('stop')))
    return listLikelyChanges(root, event, []);
  const files = (paths ?? [])
    .map((path) => resolve(path))
    .map((path) => (isInside(root, path) ? relative(root, path) : path));
  return { files, deleted: [] };
}

function renderHook(
  { paint }: Terminal,
  { name, fires, why, action, terms, background, files }: Explanation,
): string[] {
  if (!fires) return [paint('dim', `- ${name}: ${why}`)];
  const more = files.length > shownFiles ? [`and ${files.length - shownFiles} more`] : [];
  return [
    `${paint('green', '✓')} ${name} fires${background ? ' in the background' : ''}: ${why}`,
    ...[...terms, action].map((line) => `    ${line.replaceAll('\n', '\n      ')}`),
    ...(files.length > 0 ? [`    files: ${[...files.slice(0, shownFiles), ...more].join(', ')}`] : []),
  ];
}
