import { startCommandJob } from '../../jobs/command-job.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { type Viewer, viewAs } from '../../jobs/visibility.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { usageError } from '../../system/errors.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { parseCount } from '../shared/text-arguments.ts';
import { answerAck, answerKill, answerOutput, answerWait, type JobAnswer } from './handlers.ts';
import { printJobList } from './list.ts';

interface JobOptions extends JsonOption {
  '--': string[];
  session?: string;
  label?: string;
  all?: boolean;
  limit?: string;
  wait?: boolean;
  timeoutMs?: string;
  filter?: string;
  offset?: string;
  reason?: string;
}

const optionsByAction: Record<string, readonly (keyof JobOptions)[]> = {
  start: ['label'],
  list: ['all', 'limit'],
  output: ['wait', 'timeoutMs', 'filter', 'offset'],
  wait: ['timeoutMs'],
  kill: ['reason'],
  ack: [],
};

export const registerJob: RegisterCommand = (cli) => {
  withJsonOption(cli.command('job <action> [...ids]', 'Background jobs: start, list, output, wait, kill, ack'))
    .option('--session <id>', 'Act for this agent session')
    .option('--label <text>', 'start: what listings call the job')
    .option('--all', "list: every session's jobs")
    .option('--limit <count>', 'list: how many of the latest to show (default: 30)')
    .option('--wait', 'output: first wait for the job to settle')
    .option('--timeout-ms <count>', 'output, wait: stop waiting after this long')
    .option('--filter <regex>', 'output: only the lines that match')
    .option('--offset <byte>', 'output: read from this byte, and leave the cursor alone')
    .option('--reason <text>', 'kill: why, for the record')
    .example('  agenthooks job start --label tests -- npm test')
    .example('  agenthooks job output bash-1 --wait --filter FAIL')
    .action(job);
};

async function job(action: string, ids: string[], options: JobOptions): Promise<number> {
  checkUsage(action, ids, options);
  const viewer = viewAs(resolveSession(options.session), options.session === undefined ? process.cwd() : undefined);
  if (action === 'list') {
    printJobList(options.all ? undefined : viewer, parseCount('--limit', options.limit ?? 30), options);
    return 0;
  }
  const { fields, lines, failed } = await answer(action, viewer, ids, options);
  printResult(options, fields, lines);
  return failed ? 1 : 0;
}

async function answer(action: string, viewer: Viewer, ids: string[], options: JobOptions): Promise<JobAnswer> {
  const { label, wait, filter, reason } = options;
  const [id = ''] = ids;
  const timeoutMs = options.timeoutMs === undefined ? undefined : parseCount('--timeout-ms', options.timeoutMs);
  const offset = options.offset === undefined ? undefined : parseCount('--offset', options.offset);
  if (action === 'output') return answerOutput(viewer, { id, wait, timeoutMs, filter, offset });
  if (action === 'wait') return answerWait(viewer, ids, { timeoutMs });
  if (action === 'kill') return answerKill(viewer, id, reason);
  if (action === 'ack') return answerAck(viewer, id);
  const started = startCommandJob(viewer, { command: options['--'], label, cwd: process.cwd() });
  return { lines: [started.id], fields: summarizeJob(started) };
}

function checkUsage(action: string, ids: readonly string[], options: JobOptions): void {
  if (!Object.hasOwn(optionsByAction, action))
    throw usageError(`job expects one of ${Object.keys(optionsByAction).join(', ')}, and got "${action}".`);
  for (const name of Object.values(optionsByAction).flat()) {
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    if (options[name] !== undefined && !optionsByAction[action]?.includes(name))
      throw usageError(`job ${action} does not take ${flag}.`);
    if (Array.isArray(options[name])) throw usageError(`${flag} can be given only once.`);
  }
  if (action === 'start' && ids.length > 0)
    throw usageError('job start expects its command after --, as in: agenthooks job start -- npm test');
  const expected = action === 'start' || action === 'list' ? 0 : 1;
  if (action !== 'wait' && ids.length !== expected)
    throw usageError(`job ${action} expects ${expected ? 'one' : 'no'} job id, and got ${ids.length}.`);
}
