import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Errand, Transport } from '../contracts/relay.ts';
import { handOffToInbox } from '../shared/relay-inbox.ts';
import { runHeadlessTurn } from '../shared/relay-process.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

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
  const { target, envelope } = errand;
  await handOffToInbox(errand, async (socket) => {
    socket.write(`${JSON.stringify({ id: target.id, text: envelope })}\n`);
    const error = await text(socket);
    errand.finish(error ? { status: 'failed', error } : { status: 'handed-off', durable: false });
  });
}

async function resumeHeadless(errand: Errand): Promise<void> {
  const { id, address, cwd } = errand.target;
  let hasStarted = false;
  const onFrame = ({ type, error, part }: { type?: string; error?: unknown; part?: { reason?: string } }): void => {
    if (!hasStarted) errand.advance('started');
    hasStarted = true;
    if (type === 'step_finish' && part?.reason !== 'tool-calls') errand.finish({ status: 'completed' });
    if (type === 'error') errand.finish({ status: 'failed', error: Object(error).data?.message ?? 'the turn failed' });
  };
  await runHeadlessTurn(errand, {
    program: 'opencode',
    args: ['run', `--session=${id}`, '--format=json', ...(address.agent ? [`--agent=${address.agent}`] : [])],
    // It takes its directory from PWD, and hangs when that is not the session's.
    env: { ...adoptVariables(errand, placeVariables), PWD: cwd },
    onFrame,
  });
}
