import { errorCode } from '../errors.ts';

/** False when nothing is left in the group. Signal 0 only asks. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false;
    throw error;
  }
}

/** SIGTERM, then SIGKILL for whatever is left after the grace period. */
export async function endGroup(leader: number, graceMs: number): Promise<void> {
  const deadline = Date.now() + graceMs;
  let alive = signalGroup(leader, 'SIGTERM');
  while (alive && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    alive = signalGroup(leader, 0);
  }
  if (alive) signalGroup(leader, 'SIGKILL');
}
