// The engine does not know that it runs in a worker. This fence gives it the caller's directory and variables, lets it
// read files, and stops it at anything else: so a step added to the engine goes cold unless it is harmless here.
import { errorCode } from '../system/errors.ts';
import type { Caller } from './request.ts';

/** Runs `work` as the caller. `lower` ends the fence early, but throws if the work has met it, even where it caught the error. */
export type Fence = <Result>(caller: Caller, work: (lower: () => void) => Promise<Result>) => Promise<Result>;

type Callable = (...args: unknown[]) => unknown;

const fileReaders = /^(access|close|exists|fstat|lstat|read|readdir|readFile|readlink|realpath|stat)Sync$/;
// node:sea is left out, so no `import()` can load its code.
const harmlessModules = new Set<unknown>(['node:sqlite', 'node:util', 'node:vm']);

// The engine asks for node:events just before it starts a hook's process.
const moduleUses = new Map<unknown, string>([
  ['node:child_process', 'a process has to be started'],
  ['node:events', 'a hook has a process to run'],
  ['node:sea', 'the call needs code that is loaded on demand'],
]);

/** Ends a warm attempt for an ordinary reason, which is its message. The call then goes cold. */
export class GoCold extends Error {}

/**
 * Wraps Node's functions for the rest of the process, so call it once. The wrappers refuse only while the returned
 * function runs some work. `onUnknownVariable` gets the name of each variable that the work read and its caller did not send.
 */
export function raiseFence(onUnknownVariable: (name: string) => void): Fence {
  let isActive = false;
  let obstacle: string | undefined;
  const refuse = (reason: string): never => {
    obstacle ??= reason;
    throw new GoCold(reason);
  };
  const guard = (
    owner: object,
    names: readonly string[],
    explain: (name: string, argument: unknown) => string,
    isHarmless: (...args: unknown[]) => boolean = () => false,
  ): void => {
    for (const name of names) {
      const original: Callable = Reflect.get(owner, name);
      const apply = (target: Callable, self: unknown, args: unknown[]): unknown =>
        isActive && !isHarmless(...args) ? refuse(explain(name, args[0])) : Reflect.apply(target, self, args);
      Reflect.set(owner, name, new Proxy(original, { apply }));
    }
  };

  const fs = process.getBuiltinModule('node:fs');
  const explainWrite = (name: string): string => `a file has to be changed (${name})`;
  const explainWait = (name: string): string => `the call has to wait (${name})`;
  const explainProcess = (name: string): string => `the call needs a process of its own (process.${name})`;
  const explainModule = (_: string, name: unknown): string => moduleUses.get(name) ?? `the call needs ${name}`;
  guard(
    fs,
    listFunctions(fs).filter((name) => !fileReaders.test(name) && name !== 'openSync'),
    explainWrite,
  );
  guard(fs, ['openSync'], explainWrite, (_path, flags = 'r') => flags === 'r');
  // The caller may be allowed to read what the worker is not: macOS grants folders such as Documents app by app.
  for (const name of listFunctions(fs).filter((each) => fileReaders.test(each) || each === 'openSync')) {
    const apply = (target: Callable, self: unknown, args: unknown[]): unknown => {
      try {
        return Reflect.apply(target, self, args);
      } catch (error) {
        if (errorCode(error) === 'EPERM' || errorCode(error) === 'EACCES')
          obstacle ??= 'the worker may not read a file that the call needs';
        throw error;
      }
    };
    Reflect.set(fs, name, new Proxy(Reflect.get(fs, name), { apply }));
  }
  guard(globalThis, ['fetch', 'setTimeout', 'setInterval', 'setImmediate'], explainWait);
  guard(Atomics, ['wait'], explainWait);
  guard(process, ['chdir', 'exit', 'kill', 'on', 'once'], explainProcess);
  guard(process, ['getBuiltinModule'], explainModule, (name) => harmlessModules.has(name));
  // Whatever asks these means the calling process: to claim something in its name, or to look at its ancestors.
  for (const name of ['argv', 'pid', 'ppid'] as const) {
    const value = process[name];
    Object.defineProperty(process, name, { get: () => (isActive ? refuse(explainProcess(name)) : value) });
  }

  // The work goes on, so that one call finds all the variables that the next must bring.
  const noteUnknown = (name: string): void => {
    obstacle ??= `the call reads $${name}, which the launcher sends only from the next call on`;
    onUnknownVariable(name);
  };
  return async (caller, work) => {
    const { env } = process;
    process.chdir(caller.cwd);
    process.env = borrowEnvironment(caller, noteUnknown, refuse);
    [isActive, obstacle] = [true, undefined];
    try {
      return await work(() => {
        if (obstacle) refuse(obstacle);
        isActive = false;
      });
    } finally {
      isActive = false;
      process.env = env;
      process.chdir('/');
    }
  };
}

/** A stand-in for `process.env` that holds the caller's variables, and can be neither listed nor changed. */
function borrowEnvironment(
  { variables }: Caller,
  onUnknown: (name: string) => void,
  refuse: (reason: string) => never,
): NodeJS.ProcessEnv {
  const read = (name: string | symbol): string | undefined => {
    if (typeof name === 'symbol') return undefined;
    if (!variables.has(name)) onUnknown(name);
    return variables.get(name);
  };
  const refuseAll = (): never => refuse('the call needs the whole environment');
  return new Proxy(
    {},
    {
      get: (_, name) => read(name),
      has: (_, name) => read(name) !== undefined,
      ownKeys: refuseAll,
      getOwnPropertyDescriptor: refuseAll,
      set: refuseAll,
      deleteProperty: refuseAll,
    },
  );
}

function listFunctions(owner: object): string[] {
  return Object.entries(Object.getOwnPropertyDescriptors(owner))
    .filter(([name, { value }]) => typeof value === 'function' && /^[a-z]/.test(name))
    .map(([name]) => name);
}
