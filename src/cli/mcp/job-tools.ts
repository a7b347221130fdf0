import { resolve } from 'node:path';
import { z } from 'zod';
import { startCommandJob } from '../../jobs/command-job.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { answerKill, answerOutput, answerWait } from '../job/answers.ts';
import { defineTool, type McpTool } from './tool.ts';

const sharedFields = [
  ...['jobs', 'unknown', 'id', 'status', 'settled', 'exitCode', 'durationMs', 'nextOffset', 'remainingBytes'],
  ...['usage', 'inputTokens', 'cachedTokens', 'outputTokens', 'costUsd'],
];

const jobId = z.string().describe('Such as bash-1.');
const filter = z.string().optional().describe('A regular expression. Only the lines that match are returned.');

const killTool = defineJobTool({
  name: 'job_kill',
  description: 'Stop a background job and all of its processes.',
  input: z.object({ job_id: jobId, reason: z.string().optional().describe('Why, for the record.') }),
  isReadOnly: false,
  call: ({ job_id, reason }, { viewer }) => answerKill(viewer, job_id, reason),
});

export const jobTools: readonly McpTool[] = [
  defineJobTool({
    name: 'job_start',
    description:
      'Run a shell command in the background and return its job id at once. It outlives this turn and ends with the session. Read it with job_output.',
    input: z.object({
      command: z.string().describe('The shell command.'),
      label: z.string().optional().describe('A short name for listings.'),
      cwd: z.string().optional().describe("Where to run it. The default is the session's directory."),
    }),
    isReadOnly: false,
    call({ command, label, cwd = '.' }, caller) {
      const request = { command: [command], label, cwd: resolve(caller.cwd, cwd), env: caller.env };
      const job = startCommandJob(caller.viewer, request);
      return { lines: [job.id], fields: summarizeJob(job) };
    },
  }),
  defineJobTool({
    name: 'job_output',
    description: "Read a background job's output since the last read, up to 64 KiB, and its status.",
    input: z.object({
      job_id: jobId,
      wait: z.boolean().optional().describe('First wait for the job to finish.'),
      timeout_ms: z.number().optional().describe('How long to wait: 30000 by default, and at most 600000.'),
      filter,
      offset: z.number().optional().describe('Read again from this byte, without affecting the next read.'),
    }),
    isReadOnly: true,
    call: ({ job_id, timeout_ms, ...options }, { viewer }, signal) =>
      answerOutput(viewer, { ...options, id: job_id, timeoutMs: timeout_ms, signal }),
  }),
  killTool,
];

/** Tools that the server answers to but does not list, under names that models know from other harnesses. */
export const unlistedTools: readonly McpTool[] = [
  defineJobTool({
    name: 'bash_output',
    input: z.object({ job_id: jobId, filter }),
    isReadOnly: true,
    async call({ job_id, filter }, { viewer }, signal) {
      const { lines, fields } = await answerOutput(viewer, { id: job_id, filter, signal });
      return { lines: [`[${fields.id}] ${fields.status}`, ...lines.slice(0, -1)], fields };
    },
  }),
  { ...killTool, name: 'kill_shell' },
  defineJobTool({
    name: 'wait',
    input: z.object({ job_ids: z.array(jobId).optional(), timeout_seconds: z.number().optional() }),
    isReadOnly: true,
    call: ({ job_ids = [], timeout_seconds = Number.POSITIVE_INFINITY }, { viewer }, signal) =>
      answerWait(viewer, job_ids, { timeoutMs: timeout_seconds * 1000, signal }),
  }),
];

function defineJobTool<Input>(tool: McpTool<Input>): McpTool {
  return defineTool({ ...tool, sharedFields });
}
