import { resolve } from 'node:path';
import type { DispatchOptions } from '../../config/agents.ts';
import { findAgent } from '../../dispatch/plan/find-agent.ts';
import { planLaunch } from '../../dispatch/plan/plan-launch.ts';
import { promptLimit, promptTooLarge } from '../../dispatch/prompt/resolve-prompt.ts';
import { startDispatchJob } from '../../dispatch/run/dispatch-job.ts';
import type { LaunchPlan } from '../../dispatch/types.ts';
import { findWorktree } from '../../git/workspace.ts';
import { locateWorkspace } from '../../hooks/agent/decode/locate-workspace.ts';
import { skippedInDispatch } from '../../hooks/background/start/start-hook-job.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { findReadGuard } from '../../hooks/match/read-guards.ts';
import { isInsideDispatch } from '../../hooks/match/switches.ts';
import { isConfined } from '../../jobs/confinement.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { sessionKey } from '../../sessions/session.ts';
import { usageError } from '../../system/errors.ts';
import { readStdin, warn } from '../../system/stdio.ts';
import {
  type JsonOption,
  printResult,
  type RegisterCommand,
  refuseRepeats,
  withJsonOption,
} from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { createOutputPrinter } from '../shared/print-output.ts';
import { loadAgents } from './agents.ts';
import { describeRange } from './diff.ts';
import { followJob } from './follow.ts';
import { printPreview } from './preview.ts';

type Repeated = string | string[];

interface DispatchFlags
  extends JsonOption,
    Pick<DispatchOptions, 'model' | 'budget' | 'readOnly' | 'resultFile' | 'group' | 'sandbox' | 'container'> {
  '--': string[];
  dir?: string;
  context?: Repeated;
  diff?: string;
  resume?: string;
  output?: string;
  env?: Repeated;
  envForward?: Repeated;
  background?: boolean;
  dryRun?: boolean;
  session?: string;
}

export const registerDispatch: RegisterCommand = (cli) => {
  withJsonOption(cli.command('dispatch <agent> [...prompt]', 'Run an agent as a job; a prompt of - is read from stdin'))
    .usage('dispatch <agent> <prompt> [options]')
    .option('--dir <path>', 'Where the agent works (default: the worktree root)')
    .option('--model <name>', 'The model to use')
    .option('--budget', "Use the agent's budgetModel, else low reasoning effort")
    .option('--context <file>', 'Put this file before the prompt; repeatable')
    .option('--diff <range>', 'Put this change after the prompt: a commit, or a range such as main..HEAD')
    .option('--resume <id>', "Continue one of the agent's conversations")
    .option('--read-only', 'The agent cannot change the directory or its repository')
    .option('--output <file>', 'Save the final answer here, relative to the directory')
    .option('--result-file <file>', 'Ask the agent to write its result here, relative to the directory')
    .option('--env <NAME=value>', 'Set a variable; repeatable')
    .option('--env-forward <NAME>', 'Pass on one of your variables; repeatable')
    .option('--group <name>', 'A name for related jobs')
    .option('--sandbox', 'Run in a fresh container')
    .option('--container <image>', 'Run in a long-lived container of this image')
    .option('--background', "Print the job's id and return")
    .option('--dry-run', 'Show what would run, and create nothing')
    .option('--session <id>', 'Act for this agent session')
    .example('  agenthooks dispatch codex "Review this branch" --diff main..HEAD --read-only --output review.md')
    .action(dispatch);
};

async function dispatch(agent: string, words: string[], flags: DispatchFlags): Promise<number> {
  // Inside a dispatch, a hook may not dispatch again: not by its `agent` action, and not by this command.
  if (process.env.AGENTHOOKS_EVENT && isInsideDispatch()) {
    warn(`a hook's dispatch of ${agent} was ${skippedInDispatch}.`);
    printResult(flags, { skipped: true }, []);
    return 0;
  }
  const plan = await planFromFlags(agent, [...words, ...flags['--']], flags);
  if (flags.background && plan.depth > 0)
    throw usageError('a nested dispatch cannot use --background, since it would outlive the agent that asked for it.');
  if (flags.dryRun) {
    printPreview(plan, flags);
    return 0;
  }
  if (isConfined()) throw new Error('this sandbox would confine the agent too. Run the dispatch outside it.');
  const session = sessionKey(resolveSession(flags.session));
  for (const warning of plan.warnings) warn(`warning: ${warning}`);
  const start = () => startDispatchJob(session, plan);
  if (flags.background) {
    const job = start();
    if (job.status === 'failed' && job.startedAt === null) throw new Error(`${job.id} ${job.reason}`);
    printResult(flags, summarizeJob(job), [job.id]);
    return 0;
  }
  const { job, evidence } = await followJob(start, flags.json ? () => {} : createOutputPrinter());
  for (const warning of job.details.warnings.slice(plan.warnings.length)) warn(`warning: ${warning}`);
  printResult(flags, { ...summarizeJob(job), evidence }, []);
  if (evidence && job.changed && !flags.json) warn(`${job.id}: ${evidence}`);
  if (job.status !== 'done') warn(`${job.id} ${job.status}${job.reason ? `: ${job.reason}` : ''}`);
  return job.status === 'done' ? 0 : 1;
}

async function planFromFlags(agent: string, words: readonly string[], flags: DispatchFlags): Promise<LaunchPlan> {
  refuseRepeats(flags, ['dir', 'diff', 'model', 'resume', 'output', 'resultFile', 'group', 'container', 'session']);
  if (flags.dir === '') throw usageError('--dir expects a path, and got an empty one.');
  const workspace = findCurrentWorkspace();
  const { agents, warnings } = await loadAgents(agent, workspace);
  const { model, resultFile, group, container } = flags;
  const directory = resolve(flags.dir ?? findWorktree('.')?.root ?? '.');
  const diff =
    flags.diff === undefined
      ? undefined
      : describeRange(directory, flags.diff, await findAgent(agent, agents, workspace.root));
  const plan = await planLaunch({
    ...{ agent, agents, model, resultFile, group, container },
    // A flag that is given twice arrives as a list.
    ...Object.fromEntries((['budget', 'readOnly', 'sandbox', 'dryRun'] as const).map((name) => [name, !!flags[name]])),
    prompt: readPrompt(words),
    briefing: diff?.paragraphs,
    directory,
    contextFiles: listValues('--context', flags.context).map((path) => resolve(path)),
    findReadGuard: findGuardAround,
    resumeId: flags.resume,
    outputFile: flags.output,
    env: Object.fromEntries(listValues('--env', flags.env).map(parseAssignment)),
    envForward: listValues('--env-forward', flags.envForward),
    configRoot: workspace.root,
    inherited: process.env,
  });
  return { ...plan, warnings: [...warnings, ...(diff?.warnings ?? []), ...plan.warnings] };
}

/**
 * Finds the guard that forbids reading this file, if any. It asks the repository that holds the file, or else this one,
 * as for an agent's own read.
 */
function findGuardAround(path: string): string | undefined {
  const owner = locateWorkspace({ cwd: process.cwd(), path, sessionDirectory: process.cwd() });
  return findReadGuard(loadConfigInForce(owner).hooks, owner.root, path);
}

function readPrompt(words: readonly string[]): string {
  const [prompt] = words;
  if (prompt === undefined || words.length > 1)
    throw usageError(`dispatch expects one prompt, in quotes, and got ${words.length}.`);
  if (prompt !== '-') return prompt;
  const { bytes, overLimit } = readStdin(promptLimit());
  if (overLimit) throw promptTooLarge();
  return bytes.toString();
}

function listValues(flag: string, given: Repeated = []): string[] {
  const values = [given].flat();
  if (values.some((value) => typeof value !== 'string')) throw usageError(`${flag} expects a value.`);
  return values;
}

function parseAssignment(assignment: string): [string, string] {
  const at = assignment.indexOf('=');
  if (at < 1) throw usageError('--env expects NAME=value. To pass on a variable of yours, use --env-forward NAME.');
  return [assignment.slice(0, at), assignment.slice(at + 1)];
}
