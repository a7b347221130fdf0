import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { hold, mcp, shell, subagent, write } from './support/steps.ts';

// Codex drops a reason's final full stop.
const reason = 'Leave the "keep" folder alone';
const guard = { on: 'pre-shell', command: 'rm -r', deny: reason };

describe.each(drivers)('$name', (driver) => {
  async function arrange(hooks, options?) {
    const context = await createAgentSandbox(driver, options);
    context.sandbox.write('keep/file', '');
    await context.install(hooks);
    return context;
  }

  test('a denied command does not run, and the model sees why', async () => {
    const { sandbox, agent, model } = await arrange({ guard });
    const turn = await agent.run([shell('true && rm -r keep'), shell('echo rm -r keep > allowed')]);
    expect(turn.exitCode, turn.output).toBe(0);
    expect(sandbox.exists('keep/file')).toBe(true);
    expect(sandbox.exists('allowed')).toBe(true);
    expect(model.count(reason)).toBe(1);
  });

  test("a subagent's command is denied too", async () => {
    const { sandbox, agent } = await arrange({ guard });
    const [parent, child] = [hold(), hold()];
    const turn = agent.run([subagent('Tidy the folders.', [shell('rm -r keep'), child.step]), parent.step]);
    expect((await child.reached).text).toContain(reason);
    child.release();
    parent.release();
    await turn;
    expect(sandbox.exists('keep/file')).toBe(true);
  });

  test('a denied edit is not written', async () => {
    const { sandbox, agent, model } = await arrange({ guard: { on: 'pre-edit', files: 'keep/**', deny: reason } });
    await agent.run([write('keep/new', 'x\n'), write('allowed', 'x\n')]);
    expect(sandbox.exists('keep/new')).toBe(false);
    expect(sandbox.exists('allowed')).toBe(true);
    expect(model.count(reason)).toBe(1);
  });

  test('a denied MCP tool is not called', async () => {
    const { agent, model } = await arrange(
      { guard: { on: 'pre-tool', tool: 'mcp:demo/shout*', match: 'private', deny: reason } },
      { mcpServers: { demo: shoutServer } },
    );
    await agent.run(['private words', 'public words'].map((text) => mcp('demo', 'shout-text', { text })));
    expect(model.count('PRIVATE WORDS')).toBe(0);
    expect(model.count('PUBLIC WORDS')).toBe(1);
    expect(model.count(reason)).toBe(1);
  });

  test('`ask` holds back a command that nobody approves', async () => {
    const { sandbox, agent, model } = await arrange({ guard: { on: 'pre-shell', command: 'rm -r', ask: reason } });
    await agent.run([shell('rm -r keep')]);
    expect(sandbox.exists('keep/file')).toBe(true);
    expect(model.count(reason)).toBe(1);
    expect(/cannot ask/i.test(model.seen())).toBe(!driver.can.ask);
  });

  test('a denied prompt never reaches the model', async () => {
    const { agent, model } = await arrange({ guard: { on: 'prompt', match: 'hunter\\d', deny: 'No passwords.' } });
    await agent.run([], { prompt: 'Log in with hunter2.' });
    expect(model.requests).toEqual([]);
    expect((await agent.run([], { prompt: 'Log in.' })).answer).toBe('done');
  });

  test.for([
    { onError: undefined, outcome: 'lets the command run', runs: true },
    { onError: 'block', outcome: 'stops the command under onError: block', runs: false },
  ])('a crashing hook $outcome', async ({ onError, runs }) => {
    const { sandbox, agent } = await arrange({
      broken: { on: 'pre-shell', run: 'touch tried; no-such-tool', onError },
    });
    const turn = await agent.run([shell('touch ran')]);
    expect(turn.answer, turn.output).toBe('done');
    expect(sandbox.exists('tried')).toBe(true);
    expect(sandbox.exists('ran')).toBe(runs);
  });

  test('a guard that the agent deletes from the config stays in force', async () => {
    const { sandbox, agent, model } = await arrange({ guard });
    await agent.run([shell('echo "hooks: {}" > agenthooks.yaml'), shell('rm -r keep')]);
    expect(sandbox.read('agenthooks.yaml')).toBe('hooks: {}\n');
    expect(sandbox.exists('keep/file')).toBe(true);
    expect(model.count(reason)).toBe(1);
  });

  test('a session in a linked worktree is guarded', async () => {
    const { sandbox, agent, model } = await arrange({ guard });
    await sandbox.commitAll();
    const worktree = join(sandbox.base, 'linked worktree');
    await sandbox.git('worktree', 'add', '-q', '-b', 'linked', worktree);
    await agent.run([shell('rm -r keep'), shell('touch allowed')], { cwd: worktree });
    expect(sandbox.exists(join(worktree, 'keep/file'))).toBe(true);
    expect(sandbox.exists(join(worktree, 'allowed'))).toBe(true);
    expect(model.count(reason)).toBe(1);
  });
});
