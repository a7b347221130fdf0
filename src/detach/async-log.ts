import { appendToLog } from '../system/log-file.ts';

/** Adds an entry to the workers' log. `message` must hold no payload and no environment value. `output` is a hook's. */
export function logAsync(kind: string, message: string, output = ''): void {
  appendToLog('async', `${kind}: ${message}\n${output}`);
}
