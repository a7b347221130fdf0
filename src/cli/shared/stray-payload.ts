import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { usageError } from '../../system/errors.ts';
import { ticketVariable } from '../../warm/client-script.ts';

// An agent has written its payload by the time that we have started. A script's stdin may stay open and silent.
const patienceMs = 100;

/** For a call without arguments. If it is a hook's, help and exit code 0 would let the tool through, unguarded. */
export async function refuseStrayPayload(): Promise<void> {
  if (process.env[ticketVariable] === undefined && !(await peekAtStdin()).trimStart().startsWith('{')) return;
  throw usageError(
    "got a hook's payload and no arguments, so no hook ran. Run `agenthooks install` to mend the entry.",
  );
}

async function peekAtStdin(): Promise<string> {
  if (isatty(0)) return '';
  // On a busy machine the timer can come before the first look at stdin, hence one more turn.
  await Promise.race([once(process.stdin, 'readable'), setTimeout(patienceMs).then(() => setImmediate())]);
  return String(process.stdin.read() ?? '');
}
