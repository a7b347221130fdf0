import { join } from 'node:path';
import { KiB } from '../../system/limits.ts';
import { type AgentCommand, type AgentReport, type AgentRun, flagWith, type ProviderDispatch } from '../dispatch.ts';
import { parseSettings } from '../mcp-files.ts';
import { readStrings } from '../tool-names.ts';

// Kimi reads no prompt from stdin, and Linux refuses an argument of 128 KiB.
const promptLimit = 127 * KiB;

// Its built-in `plan` agent would not do, since a repository can redefine that. A file on the command line outranks all.
const readOnlyAgent = `---
name: agenthooks-read-only
description: Reads and searches files.
tools: [Read, ReadMediaFile, Glob, Grep]
---
\${base_prompt}
`;

export const dispatch: ProviderDispatch = {
  program: 'kimi',
  configDirectory: { name: '.kimi-code', variable: 'KIMI_CODE_HOME' },
  apiKeyVariables: ['KIMI_MODEL_API_KEY'],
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
  content?: string;
  session_id?: string;
  tool_calls?: { function?: { name?: string; arguments?: string } }[];
}

function readEvent({ role, content, session_id: sessionId, tool_calls: calls = [] }: StreamMessage): AgentReport {
  if (role !== 'assistant') return { sessionId };
  const steps = calls.map(({ function: call }) => {
    const [subject = ''] = readStrings(
      parseSettings(call?.arguments),
      'command',
      'path',
      'pattern',
      'url',
      'description',
    );
    return `${call?.name === 'Bash' ? '$' : call?.name} ${subject}`;
  });
  return { message: content, steps };
}
