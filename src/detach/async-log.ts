import { appendToLog } from '../system/log-file.ts';

/**
 * Adds a line to the workers' log. `message` must hold no payload and no variable's value. `output` is what a hook
 * printed.
 */
export function logAsync(kind: string, message: string, output = ''): void {
  appendToLog('async', `${kind}: ${message}\n${output}`);
}
