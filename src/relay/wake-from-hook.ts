// Wakes an idle session whose inbox would hold a result for approval. An entry of the session's own waits in the
// background after each stop, and its agent starts a turn with what that entry prints.

import { selectJobs } from '../jobs/job.ts';
import type { Provider } from '../providers/provider.ts';
import { readSession, type SessionName, sessionKey } from '../sessions/session.ts';
import { query, type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { parseJson } from '../system/json.ts';
import { isAlive } from '../system/process/processes.ts';
import { writeStderr } from '../system/stdio.ts';
import { sleep } from '../system/wait.ts';
import { claimForReply, type Drained, listWaiting } from './drain.ts';
import { countRound } from './finding-holds.ts';
import { recheckMessages } from './finding-messages.ts';
import type { Message } from './message.ts';
import { resolveClaim } from './outbox.ts';
import { countWakeUp, readTarget } from './targets.ts';

const pollMs = 500;
const wakeCode = 2;

/** Waits while a hook's result may still come, and returns the entry's exit code. */
export async function wakeFromHook(provider: Provider, payload: Buffer): Promise<number> {
  const id = (await provider.relay?.loadTransport?.())?.findHeldSession?.(parseJson(payload.toString()));
  if (id === undefined) return 0;
  const target = { provider: provider.name, id };
  const turn = query((store) => readSession(store, sessionKey(target)))?.turn;
  for (;;) {
    const step = query((store) => chooseStep(store, target, turn));
    // Ask again before leaving: a worker may have stored its result and gone after the first read began.
    if (step === 'leave' && query((store) => chooseStep(store, target, turn)) === 'leave') return 0;
    if (step === 'wake') recheckMessages(transact((store) => listHeldResults(store, sessionKey(target))));
    const drained = step === 'wake' ? transact((store) => claimResults(store, target, turn)) : undefined;
    if (drained) {
      writeStderr(`${drained.text}\n`);
      transact((store) => drained.claims.map((claim) => resolveClaim(store, claim, 'sent')));
      return wakeCode;
    }
    await sleep(pollMs);
  }
}

function chooseStep(store: Store, target: SessionName, turn: number | undefined): 'wait' | 'wake' | 'leave' {
  const session = sessionKey(target);
  const known = readTarget(store, { target, root: '' });
  // A later turn's stop brings its own waiter.
  if (known.state !== 'live' || known.turn !== turn || !known.mayWake) return 'leave';
  // The stop's own hooks run beside this entry, and may yet start jobs.
  if (known.isBusy) return 'wait';
  // The workers are looked at first, since one that is gone has stored its result.
  const recent = `hook IS NOT NULL AND coalesce(settledAt, ?2) >= ?2
    AND (?1 IN (session, target) OR EXISTS (SELECT 1 FROM review_commits WHERE job = number AND session = ?1))`;
  const mayStillCome = selectJobs(store, recent, session, Date.now() - 60_000).some(({ keeper }) => isAlive(keeper));
  if (listHeldResults(store, session).length > 0) return 'wake';
  return mayStillCome ? 'wait' : 'leave';
}

function claimResults(store: Store, target: SessionName, turn: number | undefined): Drained | undefined {
  if (chooseStep(store, target, turn) !== 'wake') return undefined;
  const session = sessionKey(target);
  const held = listHeldResults(store, session);
  const drained = claimForReply(store, held, target.provider, 0);
  if (drained.claims.length === 0) return undefined;
  debug('the waiting entry wakes its session');
  countWakeUp(store, session, 1);
  countRound(store, session, held.slice(0, drained.claims.length), 1);
  return drained;
}

/** Only hooks' results count. What another session sends stays held, which is the purpose of the hold. */
function listHeldResults(store: Store, session: string): Message[] {
  return listWaiting(store, session).filter(({ result, attempt }) => result && attempt.reason === 'inbox-held');
}
