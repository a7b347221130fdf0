import { closeSync, openSync } from 'node:fs';
import { describeError } from '../errors.ts';
import { limit } from '../limits.ts';
import { type OutputPipe, openOutputPipes } from './output-pipe.ts';
import { openUnnamedFile } from './scratch.ts';
import { terminate, terminateGroup } from './terminate.ts';

export interface ProcessRequest {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string | Uint8Array;
  /** Receives stdout, and in the same order stderr, unless `onError` takes that. Copy a chunk to keep it. */
  onOutput: (chunk: Buffer) => void;
  onError?: (chunk: Buffer) => void;
  /** Receives what the child writes to descriptor 3. */
  onResult?: (chunk: Buffer) => void;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** The wait between SIGTERM and SIGKILL. */
  graceMs?: number;
  onSpawn?: (pid: number) => void;
  /** Stay in our process group, where /dev/tty works. Only the child itself can then be stopped. */
  sharesTerminal?: boolean;
  /** The terminal is its stdin, stdout and stderr, so `input` and the receivers go unused. It needs `sharesTerminal`. */
  onTerminal?: boolean;
}

export type ProcessEnding =
  | { kind: 'exit'; code: number }
  | { kind: 'signal'; signal: string }
  | { kind: 'timeout' }
  | { kind: 'cancelled' }
  | { kind: 'not-started'; cause: string };

/**
 * Runs a process until it exits, whatever it leaves running. A timeout or an abort ends its whole process group first.
 */
export async function runProcess(request: ProcessRequest): Promise<ProcessEnding> {
  if (request.signal?.aborted) return { kind: 'cancelled' };
  let pipes: OutputPipe[] = [];
  let stdin: number | undefined;
  try {
    if (request.onTerminal) {
      stdin = openSync('/dev/tty', 'r+');
      return await supervise(request, [stdin, stdin, stdin]);
    }
    if (request.input.length > 0) stdin = openUnnamedFile(request.input);
    pipes = openOutputPipes([request.onOutput, request.onError, request.onResult].filter((each) => each !== undefined));
    const outputs = pipes.map((pipe) => pipe.descriptor);
    if (!request.onError) outputs.unshift(...outputs.slice(0, 1));
    return await supervise(request, [stdin ?? 'ignore', ...outputs]);
  } catch (error) {
    return { kind: 'not-started', cause: describeError(error) };
  } finally {
    if (stdin !== undefined) closeSync(stdin);
    for (const pipe of pipes) pipe.close();
  }
}

// setTimeout fires at once for anything longer.
const longestTimerMs = 2 ** 31 - 1;

function supervise(request: ProcessRequest, stdio: (number | 'ignore')[]): Promise<ProcessEnding> {
  const { program, args, cwd, env, timeoutMs, signal, sharesTerminal } = request;
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(program, args, { cwd, env, stdio, detached: !sharesTerminal });
  if (child.pid !== undefined) request.onSpawn?.(child.pid);
  const graceMs = request.graceMs ?? limit('hookGraceMs', 1000);
  let stopping: Promise<ProcessEnding> | undefined;
  const stop = async (ending: ProcessEnding): Promise<ProcessEnding> => {
    if (sharesTerminal) await terminate((each) => child.kill(each), { graceMs });
    else if (child.pid !== undefined) await terminateGroup(child.pid, graceMs);
    return ending;
  };
  const cancel = (): void => {
    stopping ??= stop({ kind: 'cancelled' });
  };
  const expire = (): void => {
    stopping ??= stop({ kind: 'timeout' });
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, Math.min(timeoutMs, longestTimerMs));
  signal?.addEventListener('abort', cancel);
  return new Promise<ProcessEnding>((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, cause) =>
      resolve(stopping ?? (code === null ? { kind: 'signal', signal: String(cause) } : { kind: 'exit', code })),
    );
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  });
}
