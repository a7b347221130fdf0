import type { Errand } from '../contracts/relay.ts';
import type { LineProcessRequest } from './line-process.ts';

/** Delivers the message by running an agent that takes its prompt on stdin, and exits after that turn. */
export async function runHeadlessTurn(errand: Errand, request: LineProcessRequest): Promise<void> {
  errand.advance('starting');
  const { startLineProcess } = await import('./line-process.ts');
  const { child, stdin, over } = await startLineProcess(errand, request);
  try {
    errand.advance('connecting');
    errand.host.attach(child);
    stdin.end(errand.envelope);
    await over;
  } finally {
    await errand.host.close(child);
  }
}
