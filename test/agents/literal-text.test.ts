// Agents expand parts of a prompt before any hook can object. What we send must reach the model as the text that it is.
import { expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { createRelay } from '../relay/support/relay.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { kimi } from './support/drivers/kimi.ts';
import { opencode } from './support/drivers/opencode.ts';
import { say, shell } from './support/steps.ts';
import { openTerminal } from './support/terminal.ts';

async function setUp(driver) {
  const context = await createAgentSandbox(driver);
  const { sandbox, model } = context;
  sandbox.write('secret.txt', 'expanded-file');
  for (const folder of ['.agents', '.claude']) {
    sandbox.write(`${folder}/skills/ship/SKILL.md`, '---\nname: "deploy"\ndescription: Deploys\n---\nexpanded-skill\n');
  }
  sandbox.write('.gemini/commands/ship.toml', 'prompt = "expanded-command"');
  const text = [
    '/ship now',
    '!touch ran',
    `see @secret.txt and @"${sandbox.path('secret.txt')}" and \\@secret.txt, {file:secret.txt} or !\`touch ran\``,
    `$deploy or [$it](${sandbox.path('.agents/skills/ship/SKILL.md')}), but $this, $HOME and $(this) are code`,
  ].join('\n');
  /** The last request holds the text once, when read as its note says, and nothing that it names. */
  const expectLiteral = () => {
    const request = model.requests.at(-1).text;
    const unescaped = {
      gemini: request.includes('before every at sign') && request.replaceAll('\\@', '@'),
      codex: request.includes('after some dollar signs') && request.replaceAll('$\\', '$'),
    };
    expect((unescaped[driver.name] || request).split(text)).toHaveLength(2);
    expect(request).toContain('but $this, $HOME and $(this) are code');
    expect([model.seen().match(/expanded-\w+/g), sandbox.exists('ran')]).toEqual([null, false]);
  };
  return { ...context, ...createRelay(sandbox), text, expectLiteral };
}

test.for(drivers)("a dispatched $name's prompt stays text", async (driver) => {
  const { sandbox, text, expectLiteral } = await setUp(driver);
  expect((await withDispatch(sandbox).dispatchJson([driver.name, text])).status).toBe('done');
  expectLiteral();
});

test.for(drivers.filter((driver) => driver !== kimi))('a message that resumes $name stays text', async (driver) => {
  const { agent, install, json, reaches, workersGone, text, expectLiteral } = await setUp(driver);
  await install({});
  const { sessionId } = await agent.run();
  await json(['relay', 'send', text, '--session', sessionId]);
  await reaches('completed');
  await workersGone();
  expectLiteral();
});

test.for(drivers)('messages that hooks hand to a busy $name stay text', async (driver) => {
  const { agent, model, install, json, text, expectLiteral } = await setUp(driver);
  await install({});
  const send = async () => {
    const { id } = (await json(['session', 'list'])).find(({ provider }) => provider === driver.name);
    await json(['relay', 'send', text, '--session', id]);
    return say('finished');
  };
  await agent.run([send]);
  expect(model.requests).toHaveLength(2);
  expectLiteral();
});

test.for([claude, codex, opencode])("a message that wakes a person's own $name stays text", async (driver) => {
  const { sandbox, model, install, json, reaches, text, expectLiteral } = await setUp(driver);
  await install({});
  model.script([say('I am ready'), say('I have read it')]);
  const terminal = await openTerminal(sandbox, driver === claude ? 'claude --permission-mode default' : driver.program);
  await terminal.submit('Do the task.');
  await terminal.shows('I am ready');
  const { id } = await waitUntil(async () =>
    (await json(['session', 'list'])).find(({ provider, turnOpen }) => provider === driver.name && !turnOpen),
  );
  await json(['relay', 'send', text, '--session', id]);
  expect((await reaches('completed')).transport).toBe(driver === codex ? 'queue' : 'inbox');
  await terminal.shows('I have read it');
  expectLiteral();
});

test("a dispatched Claude still gets its hooks' context", async () => {
  const { sandbox, model, install } = await setUp(claude);
  const hooks = ['session-start', 'prompt', 'post-shell'].map((on) => [on, { on, context: `Context on ${on}.` }]);
  await install(Object.fromEntries(hooks));
  model.script([shell('ls')]);
  await withDispatch(sandbox).dispatch(['claude', 'Go.']);
  expect(model.count('Context on ')).toBe(3);
});
