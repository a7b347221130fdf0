import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Errand, Transport } from '../relay.ts';
import { adoptVariables, startLineProcess, whenOver } from '../relay-process.ts';
import { placeVariables } from './places.ts';

export const transport: Transport = {
  takesImages: false,
  chooseRoute({ state, address }) {
    if (state === 'ended') return { transport: 'resume' };
    return address.inbox && existsSync(address.inbox) ? { transport: 'inbox' } : { reason: 'inbox-gone' };
  },
  deliver: (errand) => (errand.transport === 'inbox' ? writeToInbox(errand) : resumeHeadless(errand)),
};

/** The inbox is our plugin's socket. It takes one line, and answers with nothing or with why it could not. */
async function writeToInbox(errand: Errand): Promise<void> {
  const { target, envelope, signal } = errand;
  errand.advance('starting');
  const socket = connect({ path: target.address.inbox ?? '', signal });
  try {
    await once(socket, 'connect');
    errand.advance('connecting', { handOffTo: 'inbox' });
    socket.write(`${JSON.stringify({ id: target.id, text: envelope })}\n`);
    const error = await text(socket);
    errand.finish(error ? { status: 'failed', error } : { status: 'handed-off', durable: false });
  } finally {
    socket.destroy();
  }
}

/** It prints no line for the end of a turn, so a turn that began and reported no error has completed once it exits. */
async function resumeHeadless(errand: Errand): Promise<void> {
  const { id, address, cwd } = errand.target;
  let hasStarted = false;
  let hasAnswered = false;
  const onFrame = ({ type, error, part }: { type?: string; error?: unknown; part?: { reason?: string } }): void => {
    if (!hasStarted) errand.advance('started');
    hasStarted = true;
    hasAnswered = type === 'step_finish' && part?.reason !== 'tool-calls';
    if (type === 'error') errand.finish({ status: 'failed', error: Object(error).data?.message ?? 'the turn failed' });
  };
  errand.advance('starting');
  const child = await startLineProcess(errand, {
    program: 'opencode',
    args: ['run', `--session=${id}`, '--format=json', ...(address.agent ? [`--agent=${address.agent}`] : [])],
    // It takes its directory from PWD, and hangs when that is not the session's.
    env: { ...adoptVariables(errand, placeVariables), PWD: cwd },
    onFrame,
  });
  try {
    errand.advance('connecting');
    child.write(errand.envelope);
    child.endInput();
    await whenOver(child, errand);
    if (hasAnswered) errand.finish({ status: 'completed' });
  } finally {
    await child.close();
  }
}
