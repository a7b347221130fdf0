import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlessMissing } from '../../system/files.ts';
import { realHomeDirectory } from '../../system/paths.ts';
import type { AgentCommand, AgentReport, AgentRun, ProviderDispatch } from '../contracts/dispatch.ts';
import { flagWith } from '../shared/launch-flags.ts';
import { confineToReading, planGuards } from './dispatch-read-only.ts';
import { renderSettingFlags, type Settings } from './dispatch-settings.ts';
import { rekeyTrust } from './dispatch-trust.ts';
import { escapeMentions } from './mentions.ts';
import { toStrictSchema } from './strict-schema.ts';

export const dispatch: ProviderDispatch = {
  program: 'codex',
  configDirectory: { name: '.codex', variable: 'CODEX_HOME' },
  apiKeyVariables: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
  writesAnswerFile: true,
  writesWhenReadOnly: true,
  buildCommand,
  readEvent: (event) => readEvent(event as ExecEvent),
};

function buildCommand(run: AgentRun): AgentCommand {
  // Given an unknown id, Codex either fails or starts afresh without a word.
  const thread = run.resume !== undefined && hasRollout(run.configDirectory ?? '', run.resume) ? [run.resume] : [];
  // `resume` lacks -s, -C and --add-dir, so all policy goes through -c.
  const guards = run.readOnly && !run.contained ? planGuards(run) : { settings: {}, trusted: [] };
  const trusted = [
    ...guards.trusted,
    ...(run.contained || !run.configDirectory ? [] : rekeyTrust(run.configDirectory)),
  ];
  const settings: Settings = {
    approval_policy: 'never',
    ...chooseSandbox(run),
    ...(run.readOnly && confineToReading(run)),
    ...guards.settings,
    ...(trusted.length > 0 && {
      'hooks.state': Object.fromEntries(trusted.map(([key, hash]) => [key, { trusted_hash: hash }])),
    }),
    ...(run.lowEffort && { model_reasoning_effort: 'low' }),
  };
  const schemaFile = join(run.scratch, 'answer-schema.json');
  return {
    files: run.answerSchema && { [schemaFile]: JSON.stringify(toStrictSchema(run.answerSchema)) },
    args: [
      ...['exec', ...(thread.length > 0 ? ['resume'] : []), '--json', '--skip-git-repo-check'],
      ...renderSettingFlags(settings),
      ...flagWith('--output-schema', run.answerSchema && schemaFile),
      ...[...flagWith('-m', run.model), ...flagWith('-o', run.answerFile), ...thread, '-'],
    ],
    input: escapeMentions(run.prompt, run.directory, { user: realHomeDirectory(), codex: run.configDirectory ?? '' }),
    warnings:
      run.resume !== undefined && thread.length === 0
        ? [`Codex has no thread "${run.resume}" to resume, so the run starts fresh.`]
        : [],
  };
}

function chooseSandbox({ contained, bypassPermissions, readOnly, roots }: AgentRun): Settings {
  if (contained || bypassPermissions) return { sandbox_mode: 'danger-full-access' };
  if (!readOnly) return { sandbox_mode: 'workspace-write', 'sandbox_workspace_write.writable_roots': roots };
  const filesystem = Object.fromEntries(roots.map((root) => [root, 'write']));
  return {
    sandbox_mode: 'read-only',
    default_permissions: 'agenthooks-read-only',
    'permissions.agenthooks-read-only': { extends: ':read-only', filesystem },
  };
}

function hasRollout(home: string, thread: string): boolean {
  const paths = unlessMissing(() => readdirSync(join(home, 'sessions'), { recursive: true, encoding: 'utf8' })) ?? [];
  return paths.some((path) => /^rollout-[\d-]+T\d\d-\d\d-\d\d-(.+)\.jsonl$/.exec(basename(path))?.[1] === thread);
}

interface ExecEvent {
  type?: string;
  thread_id?: string;
  message?: string;
  error?: { message?: string };
  usage?: Record<string, number>;
  item?: {
    type?: string;
    text?: string;
    message?: string;
    command?: string;
    exit_code?: number | null;
    changes?: { path: string; kind: string }[];
    server?: string;
    tool?: string;
  };
}

function readEvent({ type, thread_id, message, error, usage = {}, item }: ExecEvent): AgentReport {
  if (type === 'thread.started') return { sessionId: thread_id };
  if (type === 'turn.completed') {
    const { input_tokens: inputTokens, cached_input_tokens: cachedTokens, output_tokens: outputTokens } = usage;
    return { usage: [{ inputTokens, cachedTokens, outputTokens }], isTotal: true };
  }
  if (type === 'turn.failed') return { error: error?.message ?? 'the turn failed' };
  if (type === 'error' && message?.includes('unexpected status 401')) {
    return {
      steps: [`error: ${message}`],
      refusedLogin: "Codex's login was refused (401). Run `codex login`, or check its key",
    };
  }
  // Codex retries after some errors. Only a failed turn is final.
  if (type === 'error' || item?.type === 'error') return { steps: [`error: ${message ?? item?.message}`] };
  if (type === 'item.started' && item?.type === 'command_execution') return { steps: [`$ ${item.command}`] };
  if (type === 'item.started' && item?.type === 'mcp_tool_call') return { steps: [`${item.server} ${item.tool}`] };
  if (type !== 'item.completed') return {};
  if (item?.type === 'agent_message') return { message: item.text };
  if (item?.exit_code) return { steps: [`exit ${item.exit_code}`] };
  return { steps: item?.changes?.map(({ kind, path }) => `${kind} ${path}`) };
}
