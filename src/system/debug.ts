// `AGENTHOOKS_DEBUG=1`: a trace of what a call did, and why.
import { showControls } from './control-characters.ts';
import { errorCode } from './errors.ts';
import { appendToLog } from './log-file.ts';
import { listStackFrames } from './stack-trace.ts';
import { writeStderr } from './stdio.ts';

export const debugVariable = 'AGENTHOOKS_DEBUG';

/** Lines that are not written yet. Each is rendered only then, because a stack needs the source maps. */
export type HeldTrace = (() => string)[];

// Parsers and process runners quote their input in a message, so only these kinds of error keep theirs.
const plainErrors = new Set(['Error', 'TypeError', 'RangeError', 'ReferenceError', 'StoreError']);
const mostCauses = 3;

let usesLog = false;
let hideSecrets = (text: string): string => text;
let heldLines: HeldTrace | undefined;

export function isDebugging(): boolean {
  return process.env[debugVariable] === '1';
}

/** Hands in what masks each line, since the rules for secrets are in a higher folder. */
export function maskDebugWith(mask: typeof hideSecrets): void {
  hideSecrets = mask;
}

/** Adds a line to the trace. It must name things, and never quote a payload, a prompt, a command or an output. */
export function debug(text: string): void {
  trace(() => text);
}

/** Traces an error with its stack and its causes. `what` names the step that failed: "saving the idle record". */
export function debugError(what: string, error: unknown): void {
  trace(() => `${what} failed: ${renderError(error, mostCauses)}`);
}

/** Sends the trace to `logs/debug.log` from now on, for a process whose stderr an agent reads, or nobody does. */
export function sendDebugToLog(): void {
  usesLog = true;
}

/** Adds the trace of `work` to `lines`, and writes none of it. The warm worker may write nothing during a call. */
export async function holdDebug<Result>(lines: HeldTrace, work: () => Promise<Result>): Promise<Result> {
  heldLines = lines;
  try {
    return await work();
  } finally {
    heldLines = undefined;
  }
}

export function releaseDebug(lines: HeldTrace): void {
  for (const render of lines) write(render());
}

function trace(render: () => string): void {
  if (!isDebugging()) return;
  if (heldLines) heldLines.push(render);
  else write(render());
}

function write(text: string): void {
  if (usesLog || isInsideHookOrJob()) appendToLog('debug', `${hideSecrets(text)}\n`);
  else writeStderr(`agenthooks debug: ${showControls(hideSecrets(text))}\n`);
}

/** Agents read what hooks and jobs print, so any agenthooks that runs inside one uses the log too. */
function isInsideHookOrJob(): boolean {
  const { AGENTHOOKS_RUNNING, AGENTHOOKS_IN_JOB, AGENTHOOKS_DISPATCH } = process.env;
  return Boolean(AGENTHOOKS_RUNNING || AGENTHOOKS_IN_JOB || AGENTHOOKS_DISPATCH);
}

function renderError(error: unknown, causesLeft: number): string {
  const own = [summarize(error), ...listStackFrames(error)].join('\n    at ');
  const cause = error instanceof Error && causesLeft > 0 ? error.cause : undefined;
  return cause === undefined ? own : `${own}\n  caused by: ${renderError(cause, causesLeft - 1)}`;
}

function summarize(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const code = String(errorCode(error) ?? '');
  // Node's complaints about an argument quote that argument.
  const isPlain = plainErrors.has(error.name) && !code.startsWith('ERR_INVALID');
  return isPlain ? (error.message.split('\n')[0] ?? '') : `${error.name} ${code}`.trim();
}
