import type { Command } from 'cac';
import { startCommandJob } from '../../jobs/command-job.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { type Viewer, viewAs } from '../../jobs/visibility.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { usageError } from '../../system/errors.ts';
import { type JsonOption, printResult, refuseRepeats, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { createOutputPrinter } from '../shared/print-output.ts';
import { parseCount } from '../shared/text-arguments.ts';
import { answerAck, answerKill, answerOutput, answerWait, type JobAnswer } from './answers.ts';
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

export const jobCommands: CommandGroup = {
  description: 'Background jobs: start, list, output, wait, kill, ack',
  register(cli) {
    const add = (name: string, description: string): Command =>
      withJsonOption(cli.command(name, description)).option('--session <id>', 'Act for this agent session');
    add('start [...command]', "Run the command after -- in the background, and print the job's id")
      .usage('start [options] -- <command>')
      .option('--label <text>', 'What listings call the job')
      .example('  agenthooks job start --label tests -- npm test')
      .action(start);
    add('list', "List this session's jobs")
      .option('--all', "Every session's jobs")
      .option('--limit <count>', 'How many of the latest to show (default: 30)')
      .example('  agenthooks job list --all')
      .action(list);
    add('output <job-id>', "Print a job's output since the last read")
      .option('--wait', 'First wait for the job to settle')
      .option('--timeout-ms <milliseconds>', 'Stop waiting after this long')
      .option('--filter <regex>', 'Only the lines that match')
      .option('--offset <byte>', 'Read from this byte, and leave the cursor alone')
      .example('  agenthooks job output bash-1 --wait --filter FAIL')
      .action(output);
    add('wait [...job-ids]', "Wait for these jobs, or for all of this session's")
      .option('--timeout-ms <milliseconds>', 'Stop waiting after this long')
      .example('  agenthooks job wait bash-1 agent-2')
      .action(wait);
    add('kill <job-id>', 'Stop a job and all of its processes')
      .option('--reason <text>', 'Why, for the record')
      .example('  agenthooks job kill bash-1')
      .action((id: string, options: JobOptions) => print(options, answerKill(findViewer(options), id, options.reason)));
    add('ack <job-id>', "Take note of a job's changes, so that no later turn is told of them")
      .example('  agenthooks job ack bash-1')
      .action((id: string, options: JobOptions) => print(options, answerAck(findViewer(options), id)));
  },
};

function start(strayWords: string[], options: JobOptions): void {
  if (strayWords.length > 0)
    throw usageError('job start expects its command after --, as in: agenthooks job start -- npm test');
  const job = startCommandJob(findViewer(options), {
    command: options['--'],
    label: options.label,
    cwd: process.cwd(),
  });
  printResult(options, summarizeJob(job), [job.id]);
}

function list(options: JobOptions): void {
  const viewer = findViewer(options);
  printJobList(options.all ? undefined : viewer, parseCount('--limit', options.limit ?? 30), options);
}

async function output(id: string, options: JobOptions): Promise<number> {
  const viewer = findViewer(options);
  const { wait, filter } = options;
  const offset = options.offset === undefined ? undefined : parseCount('--offset', options.offset);
  return print(options, await answerOutput(viewer, { id, wait, timeoutMs: readTimeout(options), filter, offset }));
}

async function wait(ids: string[], options: JobOptions): Promise<number> {
  return print(options, await answerWait(findViewer(options), ids, { timeoutMs: readTimeout(options) }));
}

/** Checks the options, and returns the session that the command acts for. */
function findViewer(options: JobOptions): Viewer {
  refuseRepeats(options, ['label', 'all', 'limit', 'wait', 'timeoutMs', 'filter', 'offset', 'reason']);
  return viewAs(resolveSession(options.session), options.session === undefined ? process.cwd() : undefined);
}

function readTimeout({ timeoutMs }: JobOptions): number | undefined {
  return timeoutMs === undefined ? undefined : parseCount('--timeout-ms', timeoutMs);
}

/** Prints the answer, and returns the exit code. */
function print(options: JobOptions, { fields, lines, failed }: JobAnswer): number {
  if (options.json) printResult(options, fields, []);
  else createOutputPrinter()(`${lines.join('\n')}\n`);
  return failed ? 1 : 0;
}
