// Load this with `import()`: whoever sends a message loads the transports, and only a relay worker needs execa.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { execa } from 'execa';
import { parseJsonObject } from '../../system/json.ts';
import { sleep } from '../../system/wait.ts';
import type { Errand } from '../contracts/relay.ts';

/** An agent's process that prints one JSON object, a frame, to a line. */
export interface LineProcess {
  child: ChildProcess;
  stdin: Writable;
  /** Resolves once it has exited and all its lines have been seen, or the errand is aborted. */
  over: Promise<unknown>;
}

export interface LineProcessRequest {
  program: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  onFrame(frame: object): void;
}

/** Starts the program in the session's directory. Rejects when it cannot start. */
export async function startLineProcess(errand: Errand, request: LineProcessRequest): Promise<LineProcess> {
  const { program, args, env, onFrame } = request;
  const { target, host, signal } = errand;
  const subprocess = execa(program, args, {
    cwd: target.cwd,
    env: { ...env, ...host.env },
    extendEnv: false,
    buffer: false,
    reject: false,
    // The host closes it, starting with the end of stdin, so that its session-end hooks can run.
    cleanup: false,
  });
  const { nodeChildProcess: child, stdin, stderr, pid } = subprocess;
  if (pid === undefined) throw new Error(`could not start ${program} in ${target.cwd}: ${(await subprocess).code}`);
  // A write fails when the process has just died or is being closed, which its exit reports too.
  stdin.on('error', () => {});
  stderr.setEncoding('utf8').on('data', errand.onStderr);
  const lines = subprocess.readable({ binary: false, preserveNewlines: false }).on('data', (line: string) => {
    const frame = parseJsonObject(line);
    if (frame) onFrame(frame);
    else if (line.trim())
      errand.log(`skipped a line from ${program} that is not a JSON object (${line.length} characters)`);
  });
  // The wait for the last line is cut short, since something that it started may hold its output open for ever.
  const closed = Promise.race([once(lines, 'close'), once(child, 'exit').then(() => sleep(500))]);
  return { child, stdin, over: signal.aborted ? Promise.resolve() : Promise.race([closed, once(signal, 'abort')]) };
}
