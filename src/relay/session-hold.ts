// One worker at a time holds a session. Messages that come meanwhile wait in the outbox, and the worker starts the next
// one when it is done.
import { sessionKey } from '../sessions/session.ts';
import { type Store, transact } from '../store/store.ts';
import { identify, isAlive } from '../system/process/processes.ts';
import { listWaiting } from './drain.ts';
import { saveMessage, selectById } from './message-store.ts';
import { listOpenMessages } from './ownership.ts';
import type { Sending } from './route.ts';
import { beginAttempt, startRelayWorker } from './send.ts';

/** Makes this worker the holder of the message's session. False while another worker holds it. */
export function holdSession(store: Store, id: string): boolean {
  const message = selectById(store, id);
  const holders = listOpenMessages(store, sessionKey(message.target)).flatMap(({ attempt }) => attempt.worker ?? []);
  if (holders.some((holder) => holder.pid !== process.pid && isAlive(holder))) return false;
  if (holders.length > 0) return true;
  message.attempt.worker = identify(process.pid);
  saveMessage(store, message);
  return true;
}

/** Lets go of the session, and starts a worker for the oldest message that had to wait for this one. */
export function releaseSession(id: string, sending: Sending): void {
  const next = transact((store) => {
    const message = selectById(store, id);
    if (message.attempt.worker?.pid !== process.pid) return undefined;
    // They are listed before the session is let go. Afterwards, a result that may resume it would pass to the
    // repository session.
    const waiting = listWaiting(store, sessionKey(message.target)).find(
      ({ attempt }) => attempt.reason === 'session-busy',
    );
    message.attempt.worker = undefined;
    saveMessage(store, message);
    return waiting && beginAttempt(store, waiting, sending);
  });
  if (next) startRelayWorker(next, sending);
}
