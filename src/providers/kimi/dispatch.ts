import { join } from 'node:path';
import { readTextIfPresent } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { KiB } from '../../system/limits.ts';
import type { AgentCommand, AgentReport, AgentRun, ProviderDispatch } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { type CallWording, describeCall, describeRetry } from '../shared/steps.ts';

// Kimi reads no prompt from stdin, and Linux refuses an argument of 128 KiB.
const promptLimit = 127 * KiB;

// The agent definition for a read-only run. Kimi's built-in `plan` agent would not do, since a repository can redefine
// that, while a file on the command line outranks all. It has its own system prompt, since the usual one brings in the
// project's AGENTS.md.
const readOnlyAgent = `---
name: agenthooks-read-only
description: Reads and searches files.
tools: [Read, ReadMediaFile, Glob, Grep]
---
You are a coding agent that can read and search files, and do nothing else. Relative paths start in the project's directory.
`;

export const dispatch: ProviderDispatch = {
  program: 'kimi',
  configDirectory: {
    name: '.kimi-code',
    variable: 'KIMI_CODE_HOME',
    readOnlyIsolation: {
      // It starts a project's MCP servers in a folder that it has a record of trust for.
      leftOut: ['workspace-trust', 'mcp.json', 'config.toml'],
      durableDirectories: ['sessions'],
      durableFiles: [],
      renderFiles: ({ configDirectory, addGuards }) => ({
        'config.toml': addGuards(readTextIfPresent(join(configDirectory, 'config.toml'))),
      }),
    },
  },
  apiKeyVariables: ['KIMI_MODEL_API_KEY'],
  takesPromptAsArgument: true,
  writesAnswerFile: false,
  writesWhenReadOnly: false,
  buildCommand,
  readEvent: (event) => readEvent(event as StreamMessage),
};

function buildCommand(run: AgentRun): AgentCommand {
  const { prompt, readOnly, resume, model, roots, bypassPermissions, contained } = run;
  const agentFile = join(run.scratch, 'read-only-agent.md');
  const bytes = Buffer.byteLength(prompt);
  if (bytes > promptLimit) {
    throw new Error(
      `Kimi takes a prompt of at most 127 KiB, and this one has ${Math.ceil(bytes / KiB)}. Name a file for it to read instead.`,
    );
  }
  if (readOnly && resume !== undefined) {
    throw new Error('Kimi cannot make a resumed session read-only. Drop --resume or --read-only.');
  }
  return {
    args: [
      ...[`--prompt=${prompt}`, '--output-format=stream-json'],
      ...(readOnly ? ['--agent-file', agentFile] : []),
      ...(resume === undefined ? [] : [`--session=${resume}`]),
      ...flagWith('--model', model),
      ...roots.flatMap((root) => ['--add-dir', root]),
    ],
    files: readOnly ? { [agentFile]: readOnlyAgent } : {},
    warnings:
      readOnly || bypassPermissions || contained
        ? []
        : ['Headless, Kimi approves every tool, so it can write anywhere.'],
  };
}

interface StreamMessage {
  role?: string;
  type?: string;
  error_message?: string;
  content?: string;
  session_id?: string;
  tool_calls?: { function?: { name?: string; arguments?: string } }[];
}

const callWording: CallWording = { shell: 'Bash', keys: ['command', 'path', 'pattern', 'url', 'description'] };

function readEvent({
  role,
  content,
  session_id: sessionId,
  tool_calls: calls = [],
  ...meta
}: StreamMessage): AgentReport {
  if (meta.type === 'turn.step.retrying') return { steps: [describeRetry(meta.error_message)] };
  if (role !== 'assistant') return { sessionId };
  const steps = calls.map(({ function: call }) =>
    describeCall(call?.name, parseJson(call?.arguments ?? ''), callWording),
  );
  return { message: content, steps };
}
