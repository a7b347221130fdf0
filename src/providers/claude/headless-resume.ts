import type { Errand } from '../contracts/relay.ts';
import { runHeadlessTurn } from '../shared/relay-process.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';
import { withoutMentions } from './mentions.ts';

interface StreamEvent {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
}

/** Runs one more turn of a session that has ended, with `claude -p --resume`. */
export async function resumeHeadless(errand: Errand): Promise<void> {
  const { id, address } = errand.target;
  // It resumes in the session's last mode, since the configured default may be wider. It never bypasses permissions,
  // since nobody is watching.
  const mode = !address.mode || address.mode === 'bypassPermissions' ? 'default' : address.mode;
  const onFrame = ({ type, subtype, is_error: isError, result, errors }: StreamEvent): void => {
    if (type === 'system' && subtype === 'init') errand.advance('started');
    if (type !== 'result') return;
    const error = result ?? errors?.join('\n') ?? String(subtype);
    errand.finish(isError ? { status: 'failed', error } : { status: 'completed' });
  };
  await runHeadlessTurn(errand, {
    program: 'claude',
    args: ['-p', `--resume=${id}`, `--permission-mode=${mode}`, '--output-format=stream-json', '--verbose'],
    env: { ...adoptVariables(errand, placeVariables), ...withoutMentions },
    onFrame,
  });
}
