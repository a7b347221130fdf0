// Kimi does not wait for most hooks. When the model's last answer arrives, before the stop, it kills the process group
// of each that is still running: SIGTERM, and SIGKILL 100 ms later.
import { findProcesses } from '../../system/process/find-processes.ts';
import { isAlive, type ProcessIdentity } from '../../system/process/processes.ts';
import { waitFor } from '../../system/wait.ts';

// macOS has no setsid, but there job control works without a terminal.
const prefix = `trap '' TERM; apart=setsid; command -v setsid >/dev/null || { apart=; set -m; }; $apart `;
// The shell stays for as long as it may, since Kimi closes the payload's pipe when its own child exits.
const suffix = ' --caller $PPID >/dev/null 2>&1; exit 0';

/** Runs the command in a process group of its own, marked with Kimi's pid. */
export function shieldCommand(command: string): string {
  return prefix + command + suffix;
}

export function unshieldCommand(command: string): string {
  return command.startsWith(prefix) && command.endsWith(suffix)
    ? command.slice(prefix.length, -suffix.length)
    : command;
}

/**
 * Waits for the hook calls that Kimi did not wait for. It looks for their processes, because a call that has only just
 * started has recorded nothing.
 */
export async function awaitLateHooks(agent: ProcessIdentity, deadline: number): Promise<void> {
  const running = findProcesses(`--caller ${agent.pid}`);
  await waitFor(() => !running.some(isAlive), deadline - Date.now());
}
