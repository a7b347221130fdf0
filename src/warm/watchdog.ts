// A caller's shell cannot put a time limit on its wait. So a shell beside the worker kills it when it has been stopped
// or has hung, upon which its callers go cold.
import { systemFirstPath } from '../system/process/find-program.ts';

// The sign of life is SIGCONT, which is harmless before the trap is set. Only the worker holds the other end of
// descriptor 3, so the watchdog ends with it, and never kills a later owner of its pid.
const script = `{ read -r line <&3; kill -KILL 0; } &
trap 'alive=yes' CONT
while alive=; sleep "$2" || exit; [ -n "$alive" ]; do :; done
kill -KILL "$1"`;

/** Gives the function that the worker must call at least once in every `patienceMs`. */
export function startWatchdog(patienceMs: number): () => void {
  const args = ['-c', script, 'agenthooks-watchdog', String(process.pid), String(patienceMs / 1000)];
  const watchdog = process.getBuiltinModule('node:child_process').spawn('/bin/sh', args, {
    env: { PATH: systemFirstPath() },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    detached: true,
  });
  // Without it, the next call still finds the lease run out.
  watchdog.on('error', () => {});
  return () => void watchdog.kill('SIGCONT');
}
