import { once } from 'node:events';
import { connect } from 'node:net';
import type { Errand } from '../relay.ts';

/** The inbox acknowledges nothing. It needs no token outside Windows, so we never handle one. */
export async function writeToInbox(errand: Errand): Promise<void> {
  const { target, envelope, signal } = errand;
  errand.advance('starting');
  const socket = connect({ path: target.address.inbox ?? '', signal });
  try {
    await once(socket, 'connect');
    errand.advance('connecting', { handOffTo: 'inbox' });
    // Claude drops a frame whose id is not that of its current conversation.
    const frame = { type: 'user', session_id: target.id, message: { role: 'user', content: envelope } };
    await once(socket.end(`${JSON.stringify(frame)}\n`), 'finish');
    errand.finish({ status: 'handed-off', durable: false });
  } finally {
    socket.destroy();
  }
}
