import { setTimeout } from 'node:timers/promises';
import { errorCode } from '../../system/errors.ts';
import { limit } from '../../system/limits.ts';
import { isAlive, isSurelyAlive, type ProcessIdentity } from '../../system/process/processes.ts';

/** How long a server gets after each step of closing it. The first covers its session-end hooks. */
export function closeWaits(): { stdinMs: number; termMs: number; killMs: number } {
  return { stdinMs: limit('closeStdinMs', 3000), termMs: limit('closeTermMs', 5000), killMs: 2000 };
}

/** For a server whose stdin has ended. True once its exit is confirmed. */
export async function stopServerProcess(server: ProcessIdentity): Promise<boolean> {
  const { stdinMs, termMs, killMs } = closeWaits();
  const isGone = (): boolean => !isAlive(server);
  if (await waitFor(isGone, stdinMs)) return true;
  sendSignal(server, 'SIGTERM');
  if (await waitFor(isGone, termMs)) return true;
  sendSignal(server, 'SIGKILL');
  return waitFor(isGone, killMs);
}

export async function waitFor(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  for (const deadline = Date.now() + timeoutMs; !condition(); await setTimeout(25)) {
    if (Date.now() >= deadline) return false;
  }
  return true;
}

function sendSignal(server: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isSurelyAlive(server)) process.kill(server.pid, signal);
  } catch (error) {
    // Either way, the wait that follows tells whether it is gone.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}
