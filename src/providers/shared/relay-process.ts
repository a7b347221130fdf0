import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { parseJsonObject } from '../../system/json.ts';
import type { Errand } from '../contracts/relay.ts';

/** A provider's process that prints one JSON object to a line. */
export interface LineProcess {
  child: ChildProcessWithoutNullStreams;
  /** Settles once it has exited and all its lines have been seen, or the errand is called off. */
  over: Promise<unknown>;
}

export interface LineProcessRequest {
  program: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  onFrame(frame: object): void;
}

/** For a program that takes its prompt on stdin, and exits after that turn. */
export async function runHeadlessTurn(errand: Errand, request: LineProcessRequest): Promise<void> {
  errand.advance('starting');
  const { child, over } = await startLineProcess(errand, request);
  try {
    errand.advance('connecting');
    errand.host.attach(child);
    child.stdin.end(errand.envelope);
    await over;
  } finally {
    await errand.host.close(child);
  }
}

/** Starts it in the session's directory. Rejects when it cannot start. */
export async function startLineProcess(errand: Errand, request: LineProcessRequest): Promise<LineProcess> {
  const { program, args, env, onFrame } = request;
  const { cwd } = errand.target;
  const child = spawn(program, args, { cwd, env: { ...env, ...errand.host.env } });
  await once(child, 'spawn').catch((error) => {
    throw new Error(`could not start ${program} in ${cwd}: ${error.code}`);
  });
  // A write to a process that has just died fails, and its exit says the same.
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', errand.onStderr);
  let unfinished = '';
  // Not readline, which also splits at U+2028, a character that JSON leaves unescaped.
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const [first, ...rest] = text.split('\n');
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? '';
    for (const line of lines.filter((each) => each.trim())) {
      const frame = parseJsonObject(line);
      if (frame) onFrame(frame);
      else errand.log(`skipped a line from ${program} that is not a JSON object (${line.length} characters)`);
    }
  });
  // Something that it started may hold its output open for ever.
  const closed = Promise.race([once(child, 'close'), once(child, 'exit').then(() => setTimeout(500))]);
  const { signal } = errand;
  return { child, over: signal.aborted ? Promise.resolve() : Promise.race([closed, once(signal, 'abort')]) };
}

/** The errand's environment, with the session's own values for the variables that say where the provider's files are. */
export function adoptVariables({ env, target }: Errand, names: readonly string[]): NodeJS.ProcessEnv {
  if (!names.some((name) => target.address[name])) return env;
  return { ...env, ...Object.fromEntries(names.map((name) => [name, target.address[name]])) };
}
