import { existsSync } from 'node:fs';
import type { Transport } from '../contracts/relay.ts';
import { resumeHeadless } from './headless-resume.ts';
import { writeToInbox } from './inbox.ts';
import { holdsInboundMessages, isOpenAnywhere } from './session-files.ts';

export const transport: Transport = {
  takesImages: false,
  chooseRoute(target) {
    const { state, address } = target;
    if (state === 'ended') return isOpenAnywhere(target) ? { reason: 'open-elsewhere' } : { transport: 'resume' };
    if (state === 'unknown' || !address.inbox || !existsSync(address.inbox)) return { reason: 'inbox-gone' };
    return holdsInboundMessages(target) ? { reason: 'inbox-held' } : { transport: 'inbox' };
  },
  deliver: (errand) => (errand.transport === 'inbox' ? writeToInbox(errand) : resumeHeadless(errand)),
};
