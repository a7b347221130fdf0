import { expect, test } from 'vitest';
import { runStatus, summarize } from '../sessions/children/attach.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { startAppServer } from './support/codex-app-server.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { hold, say, subagent } from './support/steps.ts';

const hooks = { guard: { on: 'pre-shell', command: 'git push --force', deny: 'No.' } };

const waitForSession = (sandbox, condition) =>
  waitUntil(async () => JSON.parse((await sandbox.agenthooks(['session', 'list', '--json'])).stdout).find(condition));

/** The parent's turn ends while the child's model is held. */
function delegate() {
  const child = hold();
  const finish = () => child.reached.then(() => say('Delegated.'));
  return { child, script: [subagent('Review the change.', [child.step]), finish] };
}

async function expectLiveAfterTurn(sandbox, child, description, purpose?) {
  await child.reached;
  const { id, provider, tasks } = await waitForSession(sandbox, ({ turnOpen }) => !turnOpen);
  expect(tasks).toEqual([{ id: expect.stringContaining(`${provider}-agent:`), kind: 'agent', description, purpose }]);
  expect(await runStatus(sandbox, id)).toMatchObject({ status: 'monitoring', tasks, generation: { fence: 1 } });
  expect((await sandbox.agenthooks(['status', '--all'])).stdout).toContain(`└ ${purpose ?? description}`);
  child.release();
  await waitForSession(sandbox, ({ status }) => status !== 'monitoring');
  return { id, history: [`live ${tasks[0].id}`, `ended ${tasks[0].id} completed`, 'session-ended requested-close'] };
}

test("a Claude subagent shows after its parent's turn has ended", async () => {
  const { sandbox, agent, install } = await createAgentSandbox(claude);
  await install(hooks);
  const { child, script } = delegate();
  const turn = agent.run(script);
  const { id, history } = await expectLiveAfterTurn(sandbox, child, 'general-purpose', 'Child task');
  expect((await turn).exitCode).toBe(0);
  expect(summarize(await runStatus(sandbox, id))).toEqual(history);
});

test("a Codex subagent shows after its parent's turn has ended", async () => {
  const { sandbox, model, install } = await createAgentSandbox(codex);
  await install(hooks);
  const { child, script } = delegate();
  model.script(script);
  // `codex exec` would exit with the parent's turn.
  const server = await startAppServer(sandbox);
  const { thread } = await server.request('thread/start', { cwd: sandbox.root });
  await server.request('turn/start', { threadId: thread.id, input: [{ type: 'text', text: 'Delegate.' }] });
  const { history } = await expectLiveAfterTurn(sandbox, child, 'default');
  await server.close();
  expect(summarize(await runStatus(sandbox, thread.id))).toEqual(history);
});
