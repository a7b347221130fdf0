// An agent's event that nobody fired: one that is typed for `explain` or `run`, or is an example for `test`.
import { resolve } from 'node:path';
import type { Command } from 'cac';
import type { ConfiguredHook } from '../../config/config.ts';
import { addGuardedFiles } from '../../hooks/match/guarded-files.ts';
import type { FileSet } from '../../hooks/match/select-hooks.ts';
import { listToolFiles } from '../../hooks/match/tool-files.ts';
import type { HookEvent, Tool, ToolClass } from '../../protocol/event.ts';
import { shorthands, toolClasses } from '../../protocol/event-names.ts';
import { classifyTool } from '../../providers/shared/tool-names.ts';
import { findProvider, providers } from '../../providers/table.ts';
import { nameFromRoot } from '../../system/path-names.ts';

export interface CallOptions {
  command?: string;
  tool?: string;
  prompt?: string;
}

export const callOptionNames = ['command', 'tool', 'prompt'] as const;

export function withCallOptions(command: Command): Command {
  return command
    .option('--command <text>', 'The shell command, which is never run')
    .option('--tool <name>', 'A tool class, a native name, or mcp:<server>/<tool>')
    .option('--prompt <text>', 'The prompt');
}

/** `paths` are absolute, or from the current directory. They need not exist: an agent may be about to create them. */
export function imagineEvent(name: string, root: string, options: CallOptions, paths: readonly string[]): HookEvent {
  const [provider = 'manual', native = name] = name.includes(':') ? name.split(':') : [];
  const shorthand = shorthands.get(name);
  const absolute = paths.map((path) => resolve(path));
  return {
    provider,
    event: shorthand?.events[0] ?? findProvider(provider)?.events[native]?.event ?? name,
    native,
    session: { id: '' },
    cwd: root,
    root,
    files: absolute.map((path) => nameFromRoot(root, path)),
    tool: imagineTool(options, shorthand?.class, absolute),
    prompt: options.prompt,
    raw: {},
  };
}

/** Gives each hook the files that a real call would: those that it names, and those behind its command. */
export function listImaginedFiles(event: HookEvent): (hook: ConfiguredHook) => FileSet {
  const call = { tool: event.tool, cwd: event.cwd, paths: event.files };
  const named = listToolFiles(call, event);
  return (hook) => addGuardedFiles(named, hook, call, event);
}

function imagineTool(
  { command, tool = '' }: CallOptions,
  implied: ToolClass | undefined,
  paths: string[],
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
    // The keys that most agents use.
    input: { command, ...(paths.length > 1 ? { paths } : { file_path: paths[0] }) },
    command,
    mcp: server ? { server, tool: mcpTool } : undefined,
  };
}
