// What reviews have for an agent's event: findings for the model, and for the person, word of what did not reach it.
import { countUnreviewed } from '../../../findings/reviews/queue.ts';
import { findHold, roundLimit } from '../../../relay/finding-holds.ts';
import { isClaimable } from '../../../relay/outbox.ts';
import { isAddressedTo, listOpenMessages } from '../../../relay/ownership.ts';
import { repositoryProvider } from '../../../sessions/session.ts';
import { debugError } from '../../../system/debug.ts';
import { pluralize } from '../../../system/text.ts';
import type { Exchange } from '../decode/exchange.ts';

const turnStarts = ['prompt', 'session-start'];
const deliveringEvents = [...turnStarts, 'post-tool', 'tool-error', 'stop'];

/** Checks the findings that this event's reply may carry against the ledger, so that none is sent that has been closed. */
export async function prepareReviewNews({
  event: { event },
  call,
  session,
  workspace,
  store,
  notices,
}: Exchange): Promise<void> {
  if (call.subagent || !deliveringEvents.includes(event)) return;
  const due = store.attempt((transaction) => {
    const unreviewed = event === 'stop' || event === 'prompt' ? countUnreviewed(transaction, session) : 0;
    if (unreviewed > 0)
      notices.push(
        `${pluralize(unreviewed, 'commit')} of this session went unreviewed. \`agenthooks status\` says why.`,
      );
    const open = listOpenMessages(transaction, session, turnStarts.includes(event) ? workspace.root : undefined);
    return open.filter((message) => {
      const isOurs = isAddressedTo(message, session) || message.target.provider === repositoryProvider;
      if (!(message.result?.findings && isOurs && isClaimable(message))) return false;
      const hold = findHold(transaction, message, session);
      if (hold === 'round-limit' && event === 'stop')
        notices.push(
          `${message.id} waits for your next prompt: this session has had ${roundLimit()} rounds of findings.`,
        );
      return hold === undefined || hold === 'other-branch';
    });
  });
  if (!due?.length) return;
  const { recheckMessages } = await import('../../../relay/finding-messages.ts');
  try {
    recheckMessages(due);
  } catch (error) {
    // They then go as they were last checked.
    debugError('checking findings before their delivery', error);
  }
}
