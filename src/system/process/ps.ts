// How a process is looked at where there is no /proc.
import { errorCode } from '../errors.ts';

/** The columns of one process, as one line. Throws when `ps` fails, for whatever reason. */
export function askPs(pid: number, columns: readonly string[]): string {
  // Each column gets its own -o, since to some BSDs all that follows an `=` is that column's title.
  const args = ['-ww', ...columns.flatMap((column) => ['-o', `${column}=`]), '-p', String(pid)];
  return process
    .getBuiltinModule('node:child_process')
    .execFileSync('/bin/ps', args, {
      encoding: 'utf8',
      // A fixed time zone makes a start time read the same for everyone. Without UTF-8, `ps` escapes what is not ASCII
      // in a path.
      env: { LC_CTYPE: 'UTF-8', TZ: 'UTC' },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    .trim();
}

let isForbidden: boolean | undefined;

/** True inside any agent's sandbox on macOS: `ps` is setuid there, and Seatbelt lets no such program start. */
export function isPsForbidden(): boolean {
  if (isForbidden === undefined) {
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const { error } = spawnSync('/bin/ps', ['-p', '1'], { stdio: 'ignore' });
    isForbidden = errorCode(error) === 'EPERM' || errorCode(error) === 'EACCES';
  }
  return isForbidden;
}
