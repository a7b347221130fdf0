import { describe, expect, test } from 'vitest';
import { findProvider } from '../../src/providers/table.ts';
import { driveJobs } from '../support/jobs.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { kimi } from './support/drivers/kimi.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { mcp, say, shell, write } from './support/steps.ts';

describe('kimi', () => {
  test('accepts an entry for every event in the table, and gives the model no trace of a no-op', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(kimi);
    const on = Object.keys(findProvider('kimi').events).map((native) => `kimi:${native}`);
    await install({
      all: { on, run: 'true' },
      guard: { on: 'pre-shell', deny: 'No.' },
      after: { on: 'post-shell', run: 'touch after' },
    });
    await agent.run([shell('touch ran')]);
    expect([sandbox.exists('ran'), sandbox.exists('after')]).toEqual([false, false]);
    expect(model.seen()).not.toContain('<hook_result');
  });

  test("a slow hook after the turn's last edit continues the turn, and one that the turn's end would kill reaches the next prompt", async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(kimi);
    await install({ lint: { on: 'post-edit', run: 'sleep 1; echo {files} is untidy.; exit 1' } });
    const turn = await agent.run([write('first', 'x'), say('Finished.'), write('second', 'x'), say('Again.')]);
    expect(turn.answer, turn.output).toBe('Again.');
    expect([model.count('first is untidy.'), model.count('second is untidy.')]).toEqual([1, 0]);
    await waitUntil(async () => (await sandbox.agenthooks(['log'])).stdout.split('lint').length > 2);
    await agent.run([], { resume: turn.sessionId });
    expect([model.count('first is untidy.'), model.count('second is untidy.')]).toEqual([1, 1]);
  });

  test("a session start's context comes with the first prompt, and a tool's with the next", async () => {
    const { agent, model, install } = await createAgentSandbox(kimi);
    await install({
      start: { on: 'session-start', context: 'From the start.' },
      tool: { on: 'pre-tool', context: 'From the tool.' },
    });
    const { sessionId } = await agent.run([shell('true')]);
    expect([model.requests.length, model.count('From the start.'), model.count('From the tool.')]).toEqual([2, 1, 0]);
    await agent.run([], { resume: sessionId });
    expect(model.count('From the tool.')).toBe(1);
  });

  test('a failing stop hook continues each turn once, and next time sees what the continuation changed', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(kimi);
    await install({ gate: { on: 'stop', files: '*.ts', run: "printf '<%s>' {files} >> checked; echo Red.; exit 1" } });
    const { sessionId } = await agent.run([shell('touch a.ts'), say('Finished.'), shell('touch b.ts')]);
    expect([model.requests.length, model.count('Red.')]).toEqual([4, 1]);
    await agent.run([], { resume: sessionId });
    expect([model.requests.length, sandbox.read('checked')]).toEqual([6, '<a.ts><a.ts><b.ts>']);
  });

  test('a new input denies the call, and the model is given that input', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(kimi);
    await install({ rewrite: { on: 'pre-shell', run: `echo '{"input":{"command":"touch new"}}'`, output: 'json' } });
    await agent.run([shell('touch old')]);
    expect([sandbox.exists('old'), model.count('with this input: {"command":"touch new"}')]).toEqual([false, 1]);
  });

  test('has the job tools that `mcp: true` registers, in a trusted folder', async () => {
    const { sandbox, agent, model } = await createAgentSandbox(kimi);
    await sandbox.install({ providers: 'kimi', mcp: true });
    const { settled } = driveJobs(sandbox);
    const { sessionId } = await agent.run([mcp('agenthooks', 'job_start', { command: 'true' })]);
    expect(model.seen()).toContain('bash-1');
    expect(await settled('bash-1')).toMatchObject({ session: `kimi:${sessionId}` });
  });

  test('an MCP call is attributed to its server', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(kimi, { mcpServers: { 'my.demo': shoutServer } });
    await install({ record: { on: 'pre-tool', tool: 'mcp', run: 'cat > seen.json' } });
    await agent.run([mcp('my_demo', 'shout-text', { text: 'x' })]);
    expect(JSON.parse(sandbox.read('seen.json')).tool.mcp).toEqual({
      server: 'my.demo',
      tool: 'shout-text',
      command: expect.stringContaining('shout-server.ts'),
    });
  });
});
