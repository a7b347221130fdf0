// A shell beside the worker kills it when it has been stopped or has hung, upon which its callers go cold. They need
// that because a shell cannot put a time limit on its own wait.

import { debugError } from '../system/debug.ts';
import { systemFirstPath } from '../system/process/find-program.ts';
import { renderScript } from '../system/shell-script.ts';
import watchdogScript from './watchdog.sh?raw';

const script = renderScript(watchdogScript);

/** Gives the function that the worker must call at least once in every `patienceMs`. */
export function startWatchdog(patienceMs: number): () => void {
  const args = ['-c', script, 'agenthooks-watchdog', String(process.pid), String(patienceMs / 1000)];
  const watchdog = process.getBuiltinModule('node:child_process').spawn('/bin/sh', args, {
    env: { PATH: systemFirstPath() },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    detached: true,
  });
  // With no watchdog, the next call still finds the lease run out, and kills the worker.
  watchdog.on('error', (error) => debugError('starting the watchdog', error));
  return () => void watchdog.kill('SIGCONT');
}
