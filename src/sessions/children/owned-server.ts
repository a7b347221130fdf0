// The relay worker's side of child work. In order:
//
//   const generation = createGeneration(session);
//   const server = spawn(…, { env: { …, ...generation.env } });
//   attachGeneration(generation, server);              once the server has resumed the thread
//   void serveCloseRequests(generation, server);
//   feedNotification(generation, frame)                for each notification
//   isRosterEmpty(generation)                          after the turn, to know when to close
//   await closeServer(generation, server);             on every way out, also if it exited by itself
//
// For a generation that was never attached, has ended or has been replaced, none of these changes the session.
import type { ChildProcess } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import type { ServerNotification } from '../../providers/contracts/children.ts';
import { findProvider } from '../../providers/table.ts';
import { isStoreError, query, type Store, transact } from '../../store/store.ts';
import { identify, type ProcessIdentity } from '../../system/process/processes.ts';
import { ensureSession, type Session, sessionKey } from '../session.ts';
import { changeRoster } from './change-roster.ts';
import { beginGeneration, endGeneration, type Generation, readOpenGeneration, writeGeneration } from './generation.ts';
import { createToken, generationVariable } from './generation-token.ts';
import { listTasks } from './roster.ts';
import { stopServerProcess } from './stop-process.ts';
import { applySignal } from './update-roster.ts';

interface OwnedGeneration {
  session: Pick<Session, 'provider' | 'id' | 'root' | 'cwd'>;
  token: string;
  /** For the server's environment, so that its hooks join this generation. */
  env: Record<string, string>;
}

type Server = Pick<ChildProcess, 'pid' | 'stdin' | 'exitCode' | 'signalCode'>;

/**
 * Makes the token for a server that is about to start. It stores nothing, since the thread may turn out to be open
 * elsewhere.
 */
export function createGeneration(session: OwnedGeneration['session']): OwnedGeneration {
  const token = createToken(sessionKey(session));
  return { session, token, env: { [generationVariable]: token } };
}

/** Makes it the session's current generation, with this process as its worker. The previous one's children end. */
export function attachGeneration({ session, token }: OwnedGeneration, server: Server): void {
  const agent = identifyServer(server);
  if (!agent) return;
  transact((store) => {
    ensureSession(store, session, session);
    beginGeneration(store, session, { token, agent, worker: identify(process.pid) });
  });
}

/**
 * Applies a server's notification to the roster. False when it names a child over the limits: the server must then be
 * closed, and that cause is on record.
 */
export function feedNotification(owned: OwnedGeneration, notification: ServerNotification): boolean {
  const signals = findProvider(owned.session.provider)?.decodeNotification?.(notification) ?? [];
  if (signals.length === 0) return true;
  return transact((store) => {
    const generation = readOwn(store, owned);
    if (!generation) return true;
    return changeRoster(store, generation, (roster) => {
      for (const signal of signals) applySignal(roster, generation.name, signal);
    });
  });
}

export function isRosterEmpty(owned: OwnedGeneration): boolean {
  const generation = query((store) => readOwn(store, owned));
  return !generation || listTasks(generation.roster, generation.name).length === 0;
}

/** Closes the server when `session close` asks, or when one of its hooks was refused admission. Ends with the server. */
export async function serveCloseRequests(owned: OwnedGeneration, server: Server): Promise<void> {
  while (!hasExited(server)) {
    try {
      if (query((store) => readOwn(store, owned))?.closing) await closeServer(owned, server);
    } catch (error) {
      // A request stays in the store, so the next round finds it.
      if (!isStoreError(error)) throw error;
    }
    await setTimeout(200, undefined, { ref: false });
  }
}

/**
 * Ends the server's stdin, and terminates it if it stays. True once its exit is recorded; otherwise the roster is
 * unchanged.
 */
export async function closeServer(owned: OwnedGeneration, server: Server): Promise<boolean> {
  const running = identifyServer(server);
  let isGone = true;
  if (running) {
    try {
      transact((store) => requestClose(store, readOwn(store, owned)));
    } finally {
      // The server is stopped even if the store fails, or it would keep the thread locked.
      server.stdin?.end();
      isGone = await stopServerProcess(running);
    }
  }
  if (isGone) recordExit(owned);
  return isGone;
}

/**
 * Ends the generation of a server that has exited. The cause is `unexpected-exit` unless a close was asked for. It may
 * be repeated.
 */
export function recordExit(owned: OwnedGeneration): void {
  transact((store) => {
    const generation = readOwn(store, owned);
    if (generation) endGeneration(store, generation);
  });
}

export function requestClose(store: Store, generation: Generation | undefined): void {
  if (generation && !generation.closing)
    writeGeneration(store, { ...generation, closing: { cause: 'requested-close' } });
}

function readOwn(store: Store, { session, token }: OwnedGeneration): Generation | undefined {
  return readOpenGeneration(store, sessionKey(session), token);
}

/** The identity of a server that is still running. Its pid cannot be reused until we have collected its exit. */
function identifyServer(server: Server): ProcessIdentity | undefined {
  return server.pid === undefined || hasExited(server) ? undefined : identify(server.pid);
}

function hasExited({ exitCode, signalCode }: Server): boolean {
  return exitCode !== null || signalCode !== null;
}
