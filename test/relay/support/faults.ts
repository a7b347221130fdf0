import { expect } from 'vitest';
import { contextOf } from '../../support/agent-events.ts';

/** The outbox has the message exactly when the server cannot have had it. */
export async function expectOutbox({ agent, workersGone }, hasIt) {
  await workersGone();
  const contexts = [contextOf(await agent.prompt()), contextOf(await agent.postEdit('a'))];
  expect(contexts).toEqual([hasIt ? expect.stringContaining('the news') : undefined, undefined]);
}

export async function reachStage(relay, method, phase, options?) {
  await relay.send('the news', [], options);
  const codex = await relay.server();
  await codex.serveUntil(method);
  await relay.reaches(phase);
  return codex;
}
