import { errorCode } from '../errors.ts';
import { waitFor } from '../wait.ts';

/** Signals whatever is being ended, and returns false once nothing of it is left. Signal 0 only asks. */
export type SendSignal = (signal: NodeJS.Signals | 0) => boolean;

interface Patience {
  /** How long to wait after SIGTERM. */
  graceMs: number;
  /** How long to wait after SIGKILL. */
  killMs?: number;
}

/** Sends SIGTERM, and SIGKILL if anything is left after the grace period. True once all of it is known to be gone. */
export async function terminate(send: SendSignal, { graceMs, killMs = 0 }: Patience): Promise<boolean> {
  const isGone = (): boolean => !send(0);
  if (!send('SIGTERM') || (await waitFor(isGone, graceMs))) return true;
  return !send('SIGKILL') || waitFor(isGone, killMs);
}

export function terminateGroup(leader: number, graceMs: number): Promise<boolean> {
  return terminate((signal) => signalGroup(leader, signal), { graceMs });
}

/** Signals the process group that `leader` leads. False when nothing is left in it. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  return signalProcess(-leader, signal);
}

/** Signals a process. False when it is gone, or not ours to signal. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false;
    throw error;
  }
}
