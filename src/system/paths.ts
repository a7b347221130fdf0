import { mkdirSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';

export function homeDirectory(): string {
  return process.env.HOME || process.getBuiltinModule('node:os').homedir();
}

/** The person's home, also inside a dispatched agent, which has one of its own. */
export function realHomeDirectory(): string {
  return process.env.AGENTHOOKS_REAL_HOME || homeDirectory();
}

/** A path in the directory that holds all our state. Rendered entries work out the same directory in shell. */
export function statePath(...segments: string[]): string {
  const { AGENTHOOKS_HOME, XDG_STATE_HOME } = process.env;
  const home = AGENTHOOKS_HOME || join(XDG_STATE_HOME || join(homeDirectory(), '.local', 'state'), 'agenthooks');
  return resolve(home, ...segments);
}

export function userConfigDirectory(): string {
  return resolve(process.env.XDG_CONFIG_HOME || join(realHomeDirectory(), '.config'), 'agenthooks');
}

export function makePrivateDirectory(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Whether a path is in a directory, or is that directory. */
export function isInside(directory: string, path: string): boolean {
  const route = relative(directory, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as a person would like to read it: relative to the current directory, or from `~`. */
export function displayPath(path: string): string {
  const home = homeDirectory();
  if (process.cwd() !== home && isInside(process.cwd(), path)) return relative(process.cwd(), path) || '.';
  return isInside(home, path) ? join('~', relative(home, path)) : path;
}
