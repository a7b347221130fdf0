import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { executable } from '../support/sandbox.ts';
import { createAgentSandbox } from './support/agents.ts';
import { startAppServer } from './support/codex-app-server.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { shell } from './support/steps.ts';

// Agents carry on after a hook's error, so each is asked for its own account of the hooks that it ran.
test.for([
  { driver: claude, listOutcomes: listClaudeOutcomes, clean: { outcome: 'success', stderr: '' } },
  { driver: codex, listOutcomes: listCodexOutcomes, clean: { status: 'completed', entries: [] } },
])('$driver.name: a teammate without agenthooks gets no error and no blocked tool', async (row) => {
  const author = await createAgentSandbox(row.driver);
  await author.install({
    guard: { on: 'pre-shell', deny: 'No commands.' },
    gate: { on: ['post-shell', 'stop'], run: 'exit 1' },
  });
  await author.sandbox.commitAll();

  const { sandbox, agent, model } = await createAgentSandbox(row.driver);
  sandbox.env.PATH = sandbox.env.PATH.replace(`${dirname(executable)}:`, '');
  await sandbox.git('pull', '-q', author.sandbox.root);
  model.script([shell('touch ran')]);
  const outcomes = await row.listOutcomes(sandbox, agent);

  // Session start, prompt, before and after the tool, and stop.
  expect(outcomes.length).toBeGreaterThanOrEqual(5);
  for (const outcome of outcomes) expect(outcome).toMatchObject(row.clean);
  expect(sandbox.exists('ran')).toBe(true);
  expect(model.requests).toHaveLength(2);
  expect(sandbox.exists(sandbox.state)).toBe(false);
});

async function listClaudeOutcomes(_sandbox, agent) {
  const { events } = await agent.run([], { flags: ['--include-hook-events'] });
  return events.filter(({ subtype }) => subtype === 'hook_response');
}

async function listCodexOutcomes(sandbox) {
  const server = await startAppServer(sandbox);
  await server.trustHooks(await server.listHooks());
  const { thread } = await server.request('thread/start', { cwd: sandbox.root });
  await server.request('turn/start', { threadId: thread.id, input: [{ type: 'text', text: 'Do the task.' }] });
  const listNotifications = (name) => server.notifications.filter(({ method }) => method === name);
  await expect.poll(() => listNotifications('turn/completed'), { timeout: 120_000 }).toHaveLength(1);
  return listNotifications('hook/completed').map(({ params }) => params.run);
}

// These give no account of their hooks, but print what goes wrong in one.
test.for([gemini, opencode])(
  '$name: a teammate without agenthooks gets no error and no blocked tool',
  async (driver) => {
    const author = await createAgentSandbox(driver);
    await author.install({
      guard: { on: 'pre-shell', deny: 'No.' },
      gate: { on: ['post-shell', 'stop'], run: 'exit 1' },
    });
    await author.sandbox.commitAll();
    const { sandbox, agent, model } = await createAgentSandbox(driver);
    sandbox.env.PATH = sandbox.env.PATH.replace(`${dirname(executable)}:`, '');
    await sandbox.git('pull', '-q', author.sandbox.root);

    const turn = await agent.run([shell('touch ran')]);

    expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'done' });
    expect(turn.stderr).not.toMatch(/error|fail|not found|system message/i);
    expect([sandbox.exists('ran'), model.requests.length, sandbox.exists(sandbox.state)]).toEqual([true, 2, false]);
  },
);
