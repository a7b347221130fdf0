import type { ChildProcess, SpawnSyncReturns } from 'node:child_process';
import { basename } from 'node:path';
import { debug } from '../debug.ts';

/**
 * Traces each process that we start from now on, with its ending and its time. It watches Node itself, so no caller
 * can be forgotten, and nothing is paid while the trace is off.
 */
export function traceProcesses(): void {
  process.getBuiltinModule('node:diagnostics_channel').subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    const startedAt = Date.now();
    const describe = (): string => nameProcess(child.spawnargs);
    // The channel fires before the process has started. We may be gone before a worker ends, so its start has a line.
    child.once('spawn', () => debug(`process ${describe()}: started as ${child.pid}`));
    child.once('exit', (code, signal) => report(describe(), signal ?? `exit ${code}`, startedAt));
  });
  const childProcess = process.getBuiltinModule('node:child_process');
  for (const name of ['spawnSync', 'execFileSync'] as const) {
    const apply = (run: (...args: unknown[]) => unknown, self: unknown, args: unknown[]): unknown => {
      const startedAt = Date.now();
      let ending = 'failed';
      try {
        const result = Reflect.apply(run, self, args);
        const { status = 0, signal, error } = (result ?? {}) as Partial<SpawnSyncReturns<unknown>>;
        ending = signal ?? (error ? 'failed' : `exit ${status}`);
        return result;
      } finally {
        report(nameProcess(args.slice(0, 2).flat().map(String)), ending, startedAt);
      }
    };
    Reflect.set(childProcess, name, new Proxy(Reflect.get(childProcess, name) as () => unknown, { apply }));
  }
}

function report(name: string, ending: string, startedAt: number): void {
  debug(`process ${name}: ${ending} after ${Date.now() - startedAt} ms`);
}

/** The program, and git's subcommand. Any other argument may be a person's text. */
function nameProcess([path = '', ...args]: readonly string[]): string {
  const program = basename(path);
  const subcommand = program === 'git' ? args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) : undefined;
  return subcommand ? `git ${subcommand}` : program;
}
