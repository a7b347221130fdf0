import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { usageError } from '../../system/errors.ts';
import { ticketVariable } from '../../warm/client-script.ts';

// How long to wait for stdin. An agent has written its payload by the time that we have started, and a script's stdin
// may stay open and silent.
const patienceMs = 100;

/**
 * Throws if a call without arguments has a hook's payload. Printing help and exiting 0 would let the agent's tool run
 * unguarded.
 */
export async function refuseStrayPayload(): Promise<void> {
  if (process.env[ticketVariable] === undefined && !(await peekAtStdin()).trimStart().startsWith('{')) return;
  throw usageError(
    "got a hook's payload and no arguments, so no hook ran. Run `agenthooks install` to mend the entry.",
  );
}

async function peekAtStdin(): Promise<string> {
  if (isatty(0)) return '';
  // On a busy machine the timer can fire before stdin is first polled, so the event loop gets one more turn.
  await Promise.race([once(process.stdin, 'readable'), setTimeout(patienceMs).then(() => setImmediate())]);
  return String(process.stdin.read() ?? '');
}
