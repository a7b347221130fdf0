import { expect, test } from 'vitest';
import { createRelay } from '../relay/support/relay.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { say } from './support/steps.ts';
import { openTerminal } from './support/terminal.ts';

test.for([claude, codex])('an idle $name session is woken in its own terminal', async (driver) => {
  const { sandbox, model, install } = await createAgentSandbox(driver);
  await install({});
  const { json, reaches } = createRelay(sandbox);
  const terminal = await openTerminal(sandbox, [driver.program]);
  await terminal.shows(driver === codex ? 'gpt-5.5' : 'shortcuts').catch((e) => console.log(e.message));
  model.script([say('first answer'), say('second answer')]);
  await terminal.submit('Do the task.');
  await terminal.shows('first answer').catch((e) => {
    console.log(model.requests.map((r) => r.text.slice(0, 300)));
    throw e;
  });
  const session = await waitUntil(async () => (await json(['session', 'list'])).find(({ turnOpen }) => !turnOpen));
  await json(['relay', 'send', 'the news', '--session', session.id]);
  expect(await reaches('completed')).toMatchObject({ transport: driver === codex ? 'queue' : 'inbox' });
  await terminal.shows('second answer');
  expect(model.count('the news')).toBe(1);
});
