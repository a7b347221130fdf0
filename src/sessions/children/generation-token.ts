import { hashedName } from '../../system/hash.ts';

export const generationVariable = 'AGENTHOOKS_GENERATION';

/**
 * Makes a generation's token. It begins with a hash of the session's key, because another agent that the server runs
 * inherits the variable, and must not count as relayed.
 */
export function createToken(session: string): string {
  return tokenPrefix(session) + hashedName(`${process.pid} ${Date.now()} ${process.hrtime.bigint()}`).slice(0, 16);
}

/**
 * Whether a relay worker's server fired this hook call for the session with this key. That server's session end is not
 * the person leaving, so it kills no jobs.
 */
export function isRelayedHook(session: string): boolean {
  return process.env[generationVariable]?.startsWith(tokenPrefix(session)) ?? false;
}

function tokenPrefix(session: string): string {
  return `${hashedName(session).slice(0, 16)}-`;
}
