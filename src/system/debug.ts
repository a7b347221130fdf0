// `AGENTHOOKS_DEBUG=1`: a trace of what a call did, and why.
import { errorCode } from './errors.ts';
import { listStackFrames } from './stack-trace.ts';
import { writeStderr } from './stdio.ts';

export const debugVariable = 'AGENTHOOKS_DEBUG';

// Parsers and process runners quote their input in a message, so only these kinds of error keep theirs.
const plainErrors = new Set(['Error', 'TypeError', 'RangeError', 'ReferenceError', 'UsageError']);

export function isDebugging(): boolean {
  return process.env[debugVariable] === '1';
}

/** Adds a line to the trace. It must name things, and never quote a payload, a prompt, a command or an output. */
export function debug(text: string): void {
  if (isDebugging()) writeStderr(`agenthooks debug: ${text}\n`);
}

/** Traces an error that the caller goes on without. `what` names the step that failed: "saving the idle record". */
export function debugError(what: string, error: unknown): void {
  if (isDebugging()) debug([`${what} failed: ${summarize(error)}`, ...listStackFrames(error)].join('\n    at '));
}

function summarize(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  return plainErrors.has(error.name) ? (error.message.split('\n')[0] ?? '') : `${error.name} ${errorCode(error) ?? ''}`;
}
