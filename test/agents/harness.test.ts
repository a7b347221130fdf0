// The other suites conclude from what did not happen, so this one shows that every step works with no hook in the way.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { addAgent, createAgentSandbox, drivers } from './support/agents.ts';
import { codex } from './support/drivers/codex.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { edit, hold, mcp, read, say, shell, subagent, write } from './support/steps.ts';

describe.each(drivers)('$name', (driver) => {
  test('carries out shell, file and MCP steps', async () => {
    const { sandbox, agent, model } = await createAgentSandbox(driver, { mcpServers: { 'my-demo': shoutServer } });
    sandbox.write('src/.keep', '');
    sandbox.write('notes.txt', 'a "quoted" note\n');
    const turn = await agent.run(
      [
        shell('echo "$GREETING" > shell.txt'),
        write('src/new file.txt', 'one\ntwo\n'),
        edit('src/new file.txt', 'two', 'three'),
        read('notes.txt'),
        mcp('my-demo', 'shout-text', { text: 'quiet words' }),
        say('All finished.'),
      ],
      { env: { GREETING: 'hello' } },
    );
    expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'All finished.' });
    expect(sandbox.read('shell.txt')).toBe('hello\n');
    expect(sandbox.read('src/new file.txt')).toBe('one\nthree\n');
    expect(model.count('a "quoted" note')).toBe(1);
    expect(model.count('QUIET WORDS')).toBe(1);
    expect(model.requests).toHaveLength(6);
  });

  test('gives a subagent its own script while the parent is held', async () => {
    const { sandbox, agent } = await createAgentSandbox(driver);
    const [parent, child] = [hold(), hold()];
    const turn = agent.run([subagent('Make the child file.', [shell('touch child.txt'), child.step]), parent.step]);
    await Promise.all([child.reached, !driver.waitsForSubagents && parent.reached]);
    expect(sandbox.exists('child.txt')).toBe(true);
    child.release();
    parent.release();
    expect((await turn).exitCode).toBe(0);
  });

  test('resumes a session by its id', async () => {
    const { agent, model } = await createAgentSandbox(driver);
    const { sessionId } = await agent.run([say('The first answer.')]);
    expect(sessionId).toMatch(/^[\w-]{30,}$/);
    expect(await agent.run([], { resume: sessionId })).toMatchObject({ sessionId, answer: 'done' });
    expect(model.count('The first answer.')).toBe(1);
  });
});

test('agents share a sandbox, each with its own model', async () => {
  const sandbox = await createSandbox();
  const agents = await Promise.all(drivers.map((driver) => addAgent(sandbox, driver)));
  const turns = await Promise.all(agents.map((agent) => agent.run([say(`I am ${agent.name}.`)])));
  expect(turns.map(({ answer }) => answer)).toEqual(drivers.map(({ name }) => `I am ${name}.`));
});

test("Codex's workspace-write mode confines commands to the worktree", async () => {
  const { sandbox, agent, model } = await createAgentSandbox(codex, { sandboxMode: 'workspace-write' });
  await agent.run([shell('touch inside .git/inside "$HOME/outside"')]);
  expect(sandbox.exists('inside'), model.seen().slice(-2000)).toBe(true);
  expect(sandbox.exists('.git/inside')).toBe(false);
  expect(sandbox.exists(join(sandbox.home, 'outside'))).toBe(false);
});
