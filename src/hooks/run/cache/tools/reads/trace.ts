// Learns what a tool on Node reads. Its settings and plugins are programs, so only a run can tell.
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readTextIfPresent, unlessMissing, writePrivateFile } from '../../../../../system/files.ts';
import { statePath } from '../../../../../system/paths.ts';
import { makeScratch } from '../../../../../system/process/scratch.ts';
import { hashBytes } from '../disk-view.ts';
import tracer from './tracer.cjs?raw';

const kinds = {
  /** Files that it read or looked for. */
  looked: 'r',
  /** The same, where they are known to have been there. */
  present: 'p',
  modules: 'm',
  /** As JSON, the folder of some code outside `node_modules` and a name that it gave to `require`. */
  required: 's',
  listed: 'l',
  programs: 'x',
  /** `*` stands for the list of their names. */
  variables: 'v',
  /** The hash of what it wrote, and then the path. */
  written: 'w',
  /** Ways of reading that we cannot follow. */
  untraced: '?',
  held: 'h',
};

export type Trace = Record<keyof typeof kinds, string[]>;

export interface Tracing {
  /** Over the tool's environment. */
  env: NodeJS.ProcessEnv;
  /** Throws if the tool left no whole trace. */
  read(): Trace;
  /** Lets a tool that is held go on. */
  release(): void;
  wasHeld(): boolean;
  /** It also ends a tool that is held. */
  discard(): void;
}

/** With `holds`, the tool waits before it first looks outside `node_modules`. */
export function startTracing({ NODE_OPTIONS = '' }: NodeJS.ProcessEnv, { holds = false } = {}): Tracing {
  const script = statePath('cache', `tracer-${hashBytes(tracer).slice(0, 16)}.cjs`);
  if (readTextIfPresent(script) !== tracer) writePrivateFile(script, tracer);
  const log = makeScratch((freshPath) => {
    const path = freshPath();
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
    return path;
  });
  return {
    env: {
      AGENTHOOKS_HOLDER: holds ? String(process.pid) : undefined,
      NODE_OPTIONS: `--require "${script.replace(/["\\]/g, '\\$&')}" ${NODE_OPTIONS}`,
      AGENTHOOKS_READS: log,
    },
    read() {
      const trace = parseTrace(readFileSync(log, 'utf8'));
      if (trace.modules.length === 0) throw new Error('it did not run on Node');
      return trace;
    },
    release: () => unlessMissing(() => chmodSync(log, 0o700)),
    wasHeld: () => readTextIfPresent(log)?.includes(`\0${kinds.held}\0`) === true,
    discard: () => rmSync(log, { force: true }),
  };
}

export function parseTrace(log: string): Trace {
  const notes = Map.groupBy(new Set(log.split('\0')), (note) => note[0]);
  return Object.fromEntries(
    Object.entries(kinds).map(([name, kind]) => [name, notes.get(kind)?.map((note) => note.slice(1)) ?? []]),
  ) as Trace;
}
