// Ties the process that a worker starts to the session's generations and child work.

import type { ChildProcess } from 'node:child_process';
import type { Host, TargetSession } from '../providers/contracts/relay.ts';
import { readOpenGeneration } from '../sessions/children/generation.ts';
import {
  attachGeneration,
  closeServer,
  createGeneration,
  feedNotification,
  isRosterEmpty,
  serveCloseRequests,
} from '../sessions/children/owned-server.ts';
import { sessionKey } from '../sessions/session.ts';
import { transact } from '../store/store.ts';
import { sleep } from '../system/wait.ts';
import type { Message } from './message.ts';
import type { Sending } from './route.ts';
import { holdSession, releaseSession } from './session-hold.ts';

export function createHost(message: Message, target: TargetSession, sending: Sending, signal: AbortSignal): Host {
  const generation = createGeneration({ ...message.target, root: target.root, cwd: target.cwd });
  const session = sessionKey(message.target);
  /**
   * Whether the server is idle, and this worker holds the session so that it can close it. A turn that is not ours may
   * be open, since the server also runs what a later worker queues.
   */
  const mayClose = (): boolean =>
    transact((store) => {
      const turn = readOpenGeneration(store, session, generation.token)?.roster.turn;
      return isRosterEmpty(generation) && turn?.status !== 'open' && holdSession(store, message.id);
    });
  return {
    env: generation.env,
    attach(server) {
      attachGeneration(generation, server);
      void serveCloseRequests(generation, server);
    },
    // The result is ignored: a child over the limits records a request to close, which `serveCloseRequests` acts on.
    observe: (notification) => void feedNotification(generation, notification),
    async outlastChildren(server: ChildProcess) {
      if (mayClose()) return;
      releaseSession(message.id, sending);
      const isOver = (): boolean => signal.aborted || server.exitCode !== null || server.signalCode !== null;
      while (!isOver() && !mayClose()) await sleep(200);
    },
    close: async (server) => void (await closeServer(generation, server)),
  };
}
