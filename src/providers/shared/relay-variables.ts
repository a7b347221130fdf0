// A session's hooks record the variables that say where its provider's files are, so that a worker can resume it there.
import type { Errand, SessionAddress } from '../contracts/relay.ts';

export function recordVariables(names: readonly string[]): SessionAddress {
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** The errand's environment, with the session's own values for these variables, if it recorded any. */
export function adoptVariables({ env, target }: Errand, names: readonly string[]): NodeJS.ProcessEnv {
  if (!names.some((name) => target.address[name])) return env;
  return { ...env, ...Object.fromEntries(names.map((name) => [name, target.address[name]])) };
}
