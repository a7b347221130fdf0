// Ties the process that a worker starts to the session's generations and child work.
import type { ChildProcess } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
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
import type { Message } from './message.ts';
import type { Sending } from './route.ts';
import { holdSession, releaseSession } from './session-hold.ts';

export function createHost(message: Message, target: TargetSession, sending: Sending, signal: AbortSignal): Host {
  const generation = createGeneration({ ...message.target, root: target.root, cwd: target.cwd });
  const session = sessionKey(message.target);
  /** A turn may be open that is not ours, since this server also runs what a later worker queues for the session. */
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
    // A child that is refused admission becomes a request to close.
    observe: (notification) => void feedNotification(generation, notification),
    async outlastChildren(server: ChildProcess) {
      if (mayClose()) return;
      releaseSession(message.id, sending);
      const isOver = (): boolean => signal.aborted || server.exitCode !== null || server.signalCode !== null;
      while (!isOver() && !mayClose()) await setTimeout(200);
    },
    close: async (server) => void (await closeServer(generation, server)),
  };
}
