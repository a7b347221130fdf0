import { closeSync } from 'node:fs';
import { openLog } from '../system/log-file.ts';
import { openUnnamedFile } from '../system/process/scratch.ts';
import { encodeHeader } from './handoff.ts';

interface WorkerRequest {
  /** A key of the table in modes/workers.ts. */
  kind: string;
  payload: string | Buffer;
  context?: unknown;
  /** What `ps` shows; the kind by default. Nothing private goes here. */
  args?: readonly string[];
  cwd?: string;
  /** The whole environment; ours by default. */
  env?: NodeJS.ProcessEnv;
}

const workerVariable = 'AGENTHOOKS_WORKER';

/**
 * Starts a detached copy of this executable and returns its pid, without waiting. Throws when it cannot start. The
 * worker's stdin is a file that is written first, so the caller may exit at once.
 */
export function startWorker({
  kind,
  payload,
  context,
  args = ['worker', kind],
  cwd,
  env = process.env,
}: WorkerRequest): number {
  const bytes = typeof payload === 'string' ? Buffer.from(payload) : payload;
  const stdin = openUnnamedFile(encodeHeader({ kind, payload: bytes, context }), bytes);
  const log = openLog('async');
  try {
    const child = process.getBuiltinModule('node:child_process').spawn(process.execPath, args, {
      cwd,
      env: { ...env, [workerVariable]: '1' },
      detached: true,
      stdio: [stdin, log ?? 'ignore', log ?? 'ignore'],
    });
    // A failed start shows as a missing pid. The listener only keeps the error event from ending this process.
    child.on('error', () => {}).unref();
    if (child.pid === undefined) throw new Error(`could not start ${process.execPath}${cwd ? ` in ${cwd}` : ''}`);
    return child.pid;
  } finally {
    closeSync(stdin);
    if (log !== undefined) closeSync(log);
  }
}

/** How another program, such as a shell, can start a worker that has a context and no payload. */
export function describeWorker(kind: string, context: unknown) {
  return {
    command: [process.execPath, 'worker', kind],
    env: { ...process.env, [workerVariable]: '1' },
    input: encodeHeader({ kind, payload: Buffer.alloc(0), context }),
  };
}

/**
 * Whether this process was started as a worker. It clears the variable that says so, or every agenthooks that a worker
 * starts would take itself for one.
 */
export function takeWorkerMark(): boolean {
  const isWorker = process.env[workerVariable] === '1';
  delete process.env[workerVariable];
  return isWorker;
}
