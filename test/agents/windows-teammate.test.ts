// The real agents, on committed files that are changed to behave as they do on Windows.
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { tools } from '../support/tools.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { copilot } from './support/drivers/copilot.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { shell } from './support/steps.ts';

const hooks = { guard: { on: ['pre-shell', 'post-shell', 'stop'], deny: 'No.' } };

/** A clone in which nothing can start `/bin/sh`: neither the entries nor our MCP server. */
async function cloneWithoutSh(driver, providers, change = (text) => text) {
  const author = await createSandbox();
  await author.install({ providers, mcp: true, hooks });
  await author.commitAll();
  const context = await createAgentSandbox(driver);
  for (const name of (await author.git('ls-files')).split('\n')) {
    context.sandbox.write(name, change(author.read(name).replaceAll('/bin/sh', '/bin/no-such-sh')));
  }
  return context;
}

test('Gemini runs no entry where OS says Windows, and shows no error', async () => {
  const { sandbox, agent } = await cloneWithoutSh(gemini, ['gemini']);
  const turn = await agent.run([shell('touch ran')], { env: { OS: 'Windows_NT' } });
  expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'done' });
  expect(turn.stderr).not.toMatch(/no such file|hook.*failed/i);
  expect(sandbox.exists('ran')).toBe(true);

  await agent.run([shell('touch elsewhere')], { env: { OS: 'Darwin' } });
  expect(sandbox.exists('elsewhere')).toBe(false);
});

// Left with only its `powershell` key, an entry runs in PowerShell on any system.
test.skipIf(!tools.pwsh)("Copilot runs its tool after PowerShell has run its entries and Claude's", async () => {
  const dropUnixCommands = (text) => text.replace(/^ *"(bash|command)": .*agenthooks run.*\n/gm, '');
  const { sandbox, agent } = await cloneWithoutSh(copilot, ['claude', 'copilot'], dropUnixCommands);
  const env = { PATH: `${sandbox.env.PATH}:${dirname(tools.pwsh)}`, POWERSHELL_TELEMETRY_OPTOUT: '1' };
  const turn = await agent.run([shell('touch ran')], { env });
  expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'done' });
  expect(sandbox.exists('ran')).toBe(true);
});

test.for([claude, codex, opencode])('$name works on when neither entries nor our server can start', async (driver) => {
  const { sandbox, agent } = await cloneWithoutSh(driver, [driver.name]);
  const turn = await agent.run([shell('touch ran')]);
  expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'done' });
  expect(sandbox.exists('ran')).toBe(true);
});
