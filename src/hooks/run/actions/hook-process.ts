import { join } from 'node:path';
import type { ConfiguredHook } from '../../../config/config.ts';
import { debugError } from '../../../system/debug.ts';
import { limit, MiB } from '../../../system/limits.ts';
import { createOutputBuffer } from '../../../system/process/output-buffer.ts';
import { reservePipes } from '../../../system/process/output-pipe.ts';
import { type ProcessEnding, runProcess } from '../../../system/process/run-process.ts';
import { formatDuration } from '../../../system/text.ts';
import type { Selection } from '../../match/select-hooks.ts';
import { markRunning } from '../../match/switches.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { borrowsPython, createBorrowingVariables } from '../tools/borrow-tools.ts';
import { commandNotFound } from '../tools/missing-dependencies.ts';
import { buildSearchPath, lenderVariable } from '../tools/project-tools.ts';

export interface HookProcess {
  program: string;
  args: readonly string[];
  /** Relative to the root. */
  directory: string;
  input: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Where it writes a verdict, if it gives one. */
  verdictOn?: 'stdout' | 'descriptor-3';
}

export type StartHookProcess = (request: HookProcess) => Promise<ActionResult & { verdictText: string }>;

/** Makes the output pipes of all these hooks at once, which takes one `mkfifo` instead of one each. */
export function reserveHookPipes(selections: readonly Selection[], others = 0): void {
  const commands = selections.filter(
    ({ hook, savedMs }) => hook.run !== undefined && !hook.cache && savedMs === undefined,
  );
  try {
    // macOS allows a process 256 descriptors by default.
    reservePipes(Math.min(commands.flatMap(({ targets }) => targets).length, 32) + others);
  } catch (error) {
    // Each hook meets the same fault, and reports it as its own.
    debugError('making pipes ahead', error);
  }
}

/** Gives the function that starts one hook's processes. They share its timeout, which counts from now. */
export function createHookRunner(hook: ConfiguredHook, context: RunContext): StartHookProcess {
  const startedAt = Date.now();
  const unlimited = Number.POSITIVE_INFINITY;
  const allowedMs = Math.min(
    hook.timeout ?? context.defaultTimeoutMs ?? unlimited,
    (context.deadline ?? unlimited) - startedAt,
  );
  const onTerminal = hook.interactive && context.isAttended;
  const start: StartHookProcess = async ({ program, args, directory, input, env, verdictOn }) => {
    const output = createOutputBuffer(limit('hookOutputBytes', 4 * MiB));
    const verdict = createOutputBuffer(32 * MiB);
    const timeoutMs = allowedMs === unlimited ? undefined : startedAt + allowedMs - Date.now();
    const cwd = join(context.workspace.root, directory);
    const variables: NodeJS.ProcessEnv = { ...createEnvironment(hook, context, directory), PWD: cwd, ...env };
    if (borrowsPython({ hook, workspace: context.workspace, directory }))
      variables.PYTHONPATH = (await import('../tools/editable-installs.ts')).redirectFromLender(
        context.workspace,
        variables,
      );
    const ending: ProcessEnding =
      timeoutMs !== undefined && timeoutMs <= 0
        ? { kind: 'timeout' }
        : await (context.runProcess ?? runProcess)({
            program,
            args,
            cwd,
            env: variables,
            input,
            onOutput: verdictOn === 'stdout' ? verdict.append : output.append,
            onError: verdictOn === 'stdout' ? output.append : undefined,
            onResult: verdictOn === 'descriptor-3' ? verdict.append : undefined,
            timeoutMs,
            signal: context.signal,
            sharesTerminal: onTerminal || (context.sharesTerminal && timeoutMs === undefined),
            onTerminal,
          });
    return { ...interpret(ending, allowedMs), verdict: {}, output: output.text(), verdictText: verdict.text() };
  };
  if (!onTerminal) return start;
  // The terminal takes one question at a time.
  let last: ReturnType<StartHookProcess> | undefined;
  return (request) => {
    last = last ? last.then(() => start(request)) : start(request);
    return last;
  };
}

export function createEnvironment(
  hook: ConfiguredHook,
  { env, event, workspace }: Pick<RunContext, 'env' | 'event' | 'workspace'>,
  directory: string,
): NodeJS.ProcessEnv {
  const site = { hook, workspace, directory };
  const inherited = { ...env, PATH: buildSearchPath(site, env), [lenderVariable]: undefined };
  return {
    ...inherited,
    ...createBorrowingVariables(site, inherited),
    ...hook.env,
    AGENTHOOKS_EVENT: event.event,
    AGENTHOOKS_PROVIDER: event.provider,
    AGENTHOOKS_ROOT: workspace.root,
    ...markRunning(hook, workspace),
  };
}

function interpret(ending: ProcessEnding, allowedMs: number): Pick<ActionResult, 'status' | 'cause'> {
  if (ending.kind === 'cancelled') return { status: 'cancelled', cause: 'interrupted' };
  if (ending.kind === 'timeout')
    return { status: 'crashed', cause: `timed out after ${formatDuration(Math.max(0, allowedMs))}` };
  if (ending.kind === 'not-started') return { status: 'crashed', cause: `could not start: ${ending.cause}` };
  if (ending.kind === 'signal') return { status: 'crashed', cause: `killed by ${ending.signal}` };
  if (ending.code === 0) return { status: 'passed' };
  if (ending.code === 126) return { status: 'crashed', cause: 'exit 126, not executable' };
  if (ending.code === 127) return { status: 'crashed', cause: commandNotFound };
  // The shell between us and the command reports a signal as 128 plus its number. git's own 128 and 129 are failures.
  const { signals } = process.getBuiltinModule('node:os').constants;
  const fatal = (['SIGINT', 'SIGILL', 'SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGKILL', 'SIGSEGV', 'SIGTERM'] as const).find(
    (name) => 128 + signals[name] === ending.code,
  );
  return fatal
    ? { status: 'crashed', cause: `killed by ${fatal}` }
    : { status: 'failed', cause: `exit ${ending.code}` };
}
