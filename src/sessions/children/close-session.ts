import { transact } from '../../store/store.ts';
import { limit } from '../../system/limits.ts';
import { isAlive, type ProcessIdentity } from '../../system/process/processes.ts';
import { waitFor } from '../../system/wait.ts';
import { type SessionName, sessionKey } from '../session.ts';
import { endGeneration, readOpenGeneration, refreshGeneration, writeGeneration } from './generation.ts';
import { requestClose } from './owned-server.ts';
import { readStatus } from './status.ts';
import { closeWaits, stopServerProcess } from './stop-process.ts';

/**
 * Closes the server that a relay worker started for a session, and waits for its exit. A refusal throws, and leaves the
 * session as it was.
 */
export async function closeSession(name: SessionName): Promise<void> {
  const session = sessionKey(name);
  const { status } = readStatus(name);
  if (status === 'ended' || status === 'closed') return;
  const generation = transact((store) => {
    const current = refreshGeneration(store, session);
    if (current?.worker && !current.ended) requestClose(store, current);
    return current;
  });
  if (generation?.ended) return;
  if (!generation?.worker || !generation.agent) {
    throw refusal(name, 'agenthooks did not start its process. Quit the agent itself.');
  }
  const { agent, worker, token } = generation;
  const isGone = await awaitExit(agent, worker);
  transact((store) => {
    const current = readOpenGeneration(store, session, token);
    if (!current) return;
    if (isGone) endGeneration(store, current);
    else if (current.closing?.cause === 'requested-close') writeGeneration(store, { ...current, closing: undefined });
  });
  if (!isGone) throw refusal(name, `its server (pid ${agent.pid}) has not exited. Try again.`);
}

/**
 * Waits for the worker to close the server, and stops the server if the worker dies. Only the worker can end the
 * server's stdin, which its death does too.
 */
async function awaitExit(server: ProcessIdentity, worker: ProcessIdentity): Promise<boolean> {
  const { stdinMs, termMs, killMs } = closeWaits();
  const patienceMs = limit('closeWaitMs', stdinMs + termMs + killMs + 2000);
  return (await waitFor(() => !isAlive(server) || !isAlive(worker), patienceMs)) && stopServerProcess(server);
}

function refusal({ id }: SessionName, why: string): Error {
  return new Error(`refused to close session "${id}": ${why}`);
}
