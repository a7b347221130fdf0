import type { Errand, Transport } from '../contracts/relay.ts';
import { runHeadlessTurn } from '../shared/relay-process.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';
import { escapeMentions } from './mentions.ts';

interface StreamEvent {
  type?: string;
  status?: string;
  error?: { message?: string };
}

export const transport: Transport = {
  takesImages: false,
  // A process that has the session open never sees a turn that another one adds.
  chooseRoute: ({ state }) => (state === 'ended' ? { transport: 'resume' } : { reason: 'open-elsewhere' }),
  deliver: resumeHeadless,
};

async function resumeHeadless(errand: Errand): Promise<void> {
  const onFrame = ({ type, status, error }: StreamEvent): void => {
    if (type === 'init') errand.advance('started');
    if (type !== 'result') return;
    errand.finish(
      status === 'success' ? { status: 'completed' } : { status: 'failed', error: error?.message ?? String(status) },
    );
  };
  await runHeadlessTurn(
    { ...errand, envelope: escapeMentions(errand.envelope) },
    {
      program: 'gemini',
      // Its hooks do not say what the session was allowed, and nobody is watching, so it gets the narrow default.
      args: [`--resume=${errand.target.id}`, '--approval-mode=default', '--output-format=stream-json'],
      env: adoptVariables(errand, placeVariables),
      onFrame,
    },
  );
}
