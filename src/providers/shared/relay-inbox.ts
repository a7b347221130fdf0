import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Errand } from '../contracts/relay.ts';

/** Connects to the session's inbox socket and records the hand-off, before `write` sends anything. */
export async function handOffToInbox(errand: Errand, write: (socket: Socket) => Promise<void>): Promise<void> {
  errand.advance('starting');
  const socket = connect({ path: errand.target.address.inbox ?? '', signal: errand.signal });
  try {
    await once(socket, 'connect');
    errand.advance('connecting', { handOffTo: 'inbox' });
    await write(socket);
  } finally {
    socket.destroy();
  }
}
