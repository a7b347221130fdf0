// A prompt starts a turn. If the hooks let it through, it carries all that has been waiting for the model.
import { settleAbandonedJobs } from '../../../jobs/settle-job.ts';
import { takeTurnNotes } from '../../../jobs/turn-notes.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { confirmHandOff } from '../../../relay/drain.ts';
import { resetWakeUps } from '../../../relay/targets.ts';
import { isPersonsPrompt, ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { readSession } from '../../../sessions/session.ts';
import { isStoreError } from '../../../store/store.ts';
import { debugError } from '../../../system/debug.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import { keepBaseline } from '../changes/track-changes.ts';
import { type Exchange, honours } from '../decode/exchange.ts';
import { fitVerdict } from '../reply/fit-verdict.ts';
import { endTurn } from '../turn/end-turn.ts';
import { releaseAsContext } from '../turn/held-context.ts';
import { addAllMessages, rememberAddress } from '../turn/messages.ts';
import { type Branch, type HooksRun, runMatchingHooks, type Timing } from './branch.ts';

export const prompt: Branch = {
  // A stop hook's reason can come back as a prompt, inside the turn that it continued.
  isRepeat: (store, { call, session }) =>
    readSession(store, session)?.turnOpen === 1 && call.prompt?.startsWith(ownTextPrefix) === true,
  begin(store, exchange) {
    const { call, session } = exchange;
    if (call.subagent) return;
    rememberAddress(store, exchange);
    if (isPersonsPrompt(call)) resetWakeUps(store, session);
    else confirmHandOff(store, session, call.prompt ?? '');
  },
  run: runPromptHooks,
  async decide(exchange, timing) {
    const run = await runPromptHooks(exchange, timing);
    const verdict = fitVerdict(exchange, run.results);
    if (verdict.decision !== 'deny')
      return { ...run, verdict: addAllMessages(exchange, addJobNews(exchange, releaseAsContext(exchange, verdict))) };
    // No stop follows a refused prompt, to show that the session is idle.
    if (!exchange.call.subagent) exchange.store.attempt((store) => endTurn(store, exchange));
    return { ...run, verdict };
  },
};

function runPromptHooks(exchange: Exchange, timing: Timing): Promise<HooksRun> {
  keepBaseline(exchange, { startsTurn: isPersonsPrompt(exchange.call) });
  return runMatchingHooks(exchange, timing);
}

/** Tells the model what has become of the session's jobs since its last turn. */
function addJobNews(exchange: Exchange, verdict: Verdict): Verdict {
  const { call, session, store } = exchange;
  if (call.subagent || store.problem || !honours(exchange, 'context')) return verdict;
  try {
    settleAbandonedJobs();
  } catch (error) {
    if (!isStoreError(error)) throw error;
    debugError('settling abandoned jobs', error);
  }
  const notes = store.attempt((transaction) => takeTurnNotes(transaction, session));
  return { ...verdict, context: joinTexts([verdict.context, notes?.join('\n')]) };
}
