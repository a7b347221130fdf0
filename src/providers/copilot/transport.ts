import { isAlive } from '../../system/process/processes.ts';
import type { Errand, Transport } from '../contracts/relay.ts';
import { runHeadlessTurn } from '../shared/relay-process.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

interface SessionEvent {
  type?: string;
  exitCode?: number;
  data?: { message?: string };
}

export const transport: Transport = {
  takesImages: false,
  chooseRoute({ state, address: { pid, started = '' } }) {
    // A headless run reports an end after each turn, and goes on while a subagent works.
    const isClosed = state === 'ended' && !isAlive({ pid: Number(pid), started });
    // Nothing outside an open session can start a turn in it, so its hooks deliver.
    return isClosed ? { transport: 'resume' } : { reason: 'open-elsewhere' };
  },
  deliver: resumeHeadless,
};

/**
 * Runs one more turn of a closed session. Nobody is watching, so it is granted no tool: what needs approval is refused.
 */
async function resumeHeadless(errand: Errand): Promise<void> {
  let lastError: string | undefined;
  const onFrame = ({ type, exitCode, data }: SessionEvent): void => {
    if (type === 'user.message') errand.advance('started');
    if (type === 'session.error') lastError = data?.message;
    if (type !== 'result') return;
    const error = lastError ?? `exit ${exitCode}`;
    errand.finish(exitCode ? { status: 'failed', error } : { status: 'completed' });
  };
  await runHeadlessTurn(errand, {
    program: 'copilot',
    args: [`--resume=${errand.target.id}`, '--output-format=json'],
    env: { ...adoptVariables(errand, placeVariables), COPILOT_ALLOW_ALL: undefined },
    onFrame,
  });
}
