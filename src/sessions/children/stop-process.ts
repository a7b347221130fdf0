import { limit } from '../../system/limits.ts';
import { isAlive, isSurelyAlive, type ProcessIdentity } from '../../system/process/processes.ts';
import { type SendSignal, signalProcess, terminate } from '../../system/process/terminate.ts';
import { waitFor } from '../../system/wait.ts';

/** How long a server gets after each step of closing it. The first covers its session-end hooks. */
export function closeWaits(): { stdinMs: number; termMs: number; killMs: number } {
  return { stdinMs: limit('closeStdinMs', 3000), termMs: limit('closeTermMs', 5000), killMs: 2000 };
}

/** Waits for a server whose stdin has ended to exit, and terminates it if it does not. True once it is gone. */
export async function stopServerProcess(server: ProcessIdentity): Promise<boolean> {
  const { stdinMs, termMs, killMs } = closeWaits();
  const send: SendSignal = (signal) => {
    if (signal !== 0 && isSurelyAlive(server)) signalProcess(server.pid, signal);
    return isAlive(server);
  };
  return (await waitFor(() => !isAlive(server), stdinMs)) || terminate(send, { graceMs: termMs, killMs });
}
