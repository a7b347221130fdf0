import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Errand, Transport } from '../contracts/relay.ts';
import { handOffToInbox } from '../shared/relay-inbox.ts';
import { readAddress } from './address.ts';
import { resumeHeadless } from './headless-resume.ts';
import { holdsInboundMessages, isOpenAnywhere, listInboundPolicies } from './session-files.ts';

export const transport: Transport = {
  takesImages: false,
  chooseRoute(target) {
    const { state, address } = target;
    if (state === 'ended') return isOpenAnywhere(target) ? { reason: 'open-elsewhere' } : { transport: 'resume' };
    if (state === 'unknown' || !address.inbox || !existsSync(address.inbox)) return { reason: 'inbox-gone' };
    return holdsInboundMessages(target) ? { reason: 'inbox-held' } : { transport: 'inbox' };
  },
  findHeldSession(payload) {
    const { CLAUDE_CODE_SESSION_ID: id, CLAUDE_CODE_SESSION_ATTENDED: attended } = process.env;
    const address = readAddress(payload);
    // Headless, Claude would wait for the entry. So would another agent that runs Claude's entries, which has no inbox.
    if (attended !== '1' || !address.inbox || address.mode !== 'bypassPermissions') return undefined;
    // If the person has set `crossSessionInbound`, that decides, and the entry does not go around it.
    return listInboundPolicies({ root: process.cwd(), address }).length === 0 ? id : undefined;
  },
  deliver: (errand) => (errand.transport === 'inbox' ? writeToInbox(errand) : resumeHeadless(errand)),
};

/**
 * Writes the message to the session's inbox socket, which acknowledges nothing. It needs no token outside Windows, so
 * we never handle one.
 */
async function writeToInbox(errand: Errand): Promise<void> {
  const { target, envelope } = errand;
  await handOffToInbox(errand, async (socket) => {
    // Claude drops a frame whose id is not that of its current conversation.
    const frame = { type: 'user', session_id: target.id, message: { role: 'user', content: envelope } };
    await once(socket.end(`${JSON.stringify(frame)}\n`), 'finish');
    errand.finish({ status: 'handed-off', durable: false });
  });
}
