import { once } from 'node:events';
import type { Errand } from '../contracts/relay.ts';
import { handOffToInbox } from '../shared/relay-inbox.ts';

/** The inbox acknowledges nothing. It needs no token outside Windows, so we never handle one. */
export async function writeToInbox(errand: Errand): Promise<void> {
  const { target, envelope } = errand;
  await handOffToInbox(errand, async (socket) => {
    // Claude drops a frame whose id is not that of its current conversation.
    const frame = { type: 'user', session_id: target.id, message: { role: 'user', content: envelope } };
    await once(socket.end(`${JSON.stringify(frame)}\n`), 'finish');
    errand.finish({ status: 'handed-off', durable: false });
  });
}
