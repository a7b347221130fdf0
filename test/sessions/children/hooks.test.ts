import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { runStatus, summarize } from './attach.ts';

const child = { agent_id: 'a', agent_type: 'Explore' };

/** Another agent process, which fires one prompt and one subagent start and then stays. */
async function startOtherAgent(sandbox, caller) {
  const payloads = [
    caller.payload('UserPromptSubmit', { prompt: 'go' }),
    caller.payload('SubagentStart', { ...child, agent_id: 'other' }),
  ];
  const script = `for (const input of process.argv.slice(1)) child_process.execFileSync('agenthooks', ['run', '--provider', 'claude'], { input });
    console.log('ready'); setInterval(() => {}, 1000);`;
  const agent = sandbox.run(process.execPath, ['-e', script, ...payloads]);
  const kill = async () => {
    agent.kill('SIGKILL');
    await agent;
  };
  onTestFinished(kill);
  await once(agent.stdout, 'data');
  return { pid: agent.pid, kill };
}

test.each(['claude', 'codex'])(
  'a subagent is live from its start to its stop, whenever its parent stops: %s',
  async (provider) => {
    const sandbox = await createSandbox();
    const caller = createCaller(sandbox, provider);
    const id = `${provider}-agent:a`;
    await caller.start();
    await caller.prompt();
    await caller.send('SubagentStart', { ...child, turn_id: 't', prompt_id: 'p' });
    await caller.stop();
    await caller.prompt('more');
    expect(await runStatus(sandbox)).toMatchObject({
      status: 'monitoring',
      tasks: [{ id, kind: 'agent', description: 'Explore' }],
      generation: { fence: 1, owned: false },
    });
    await caller.send('SubagentStop', { ...child, turn_id: 't', prompt_id: 'p' });
    expect((await runStatus(sandbox)).status).toBe('idle');
    // Codex gives a subagent a further task as a prompt, and Claude starts it again.
    await caller.send(provider === 'codex' ? 'UserPromptSubmit' : 'SubagentStart', {
      ...child,
      turn_id: 'u',
      prompt_id: 'p',
    });
    await caller.send('SessionEnd', { reason: 'other' }, { args: ['--async'] });
    await caller.send('SubagentStart', { ...child, agent_id: 'late' });
    const status = await runStatus(sandbox);
    expect(status).toMatchObject({ status: 'ended', tasks: [] });
    expect(summarize(status)).toEqual([
      `live ${id}`,
      `ended ${id} completed`,
      `live ${id}`,
      `ended ${id} unknown`,
      'session-ended requested-close',
    ]);
    await caller.send('SessionStart', { source: 'resume' });
    expect(await runStatus(sandbox)).toMatchObject({ status: 'idle', generation: { fence: 2 } });
  },
);

test('a subagent that a hook sends back to work stays live, and compaction is no subagent', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: ['claude'], hooks: { check: { on: 'subagent-stop', run: 'test -e ok' } } });
  const claude = createCaller(sandbox);
  await claude.send('SubagentStart', child);
  expect(decisionOf(await claude.send('SubagentStop', child))).toBe('block');
  await claude.send('SubagentStop', { agent_id: 'summary', agent_type: '' });
  expect(summarize(await runStatus(sandbox))).toEqual(['live claude-agent:a']);
  sandbox.write('ok', '');
  await claude.send('SubagentStop', child);
  expect((await runStatus(sandbox)).status).toBe('idle');
});

test('a prompt from another process takes over, and the first can no longer change the session', async () => {
  const sandbox = await createSandbox();
  const first = createCaller(sandbox);
  await first.prompt();
  await first.send('SubagentStart', child);
  const second = await startOtherAgent(sandbox, first);
  await first.send('SubagentStart', { ...child, agent_id: 'stale' });
  await first.send('SubagentStop', { ...child, agent_id: 'other' });
  await first.send('SessionEnd');
  const status = await runStatus(sandbox);
  expect(status).toMatchObject({ status: 'monitoring', turnOpen: true, generation: { fence: 2, pid: second.pid } });
  expect(summarize(status)).toEqual(['live claude-agent:a', 'ended claude-agent:a unknown', 'live claude-agent:other']);
});

test('a process found dead ends its session once, however many look', async () => {
  const sandbox = await createSandbox();
  const agent = await startOtherAgent(sandbox, createCaller(sandbox));
  await agent.kill();
  for (const status of await Promise.all([1, 2, 3, 4].map(() => runStatus(sandbox)))) {
    expect(status).toMatchObject({ status: 'ended', tasks: [], turnOpen: false });
    expect(summarize(status)).toEqual([
      'live claude-agent:other',
      'ended claude-agent:other unknown',
      'session-ended unexpected-exit',
    ]);
    expect(status.events.at(-1)).toMatchObject({ fence: 1, generation: status.generation.token });
  }
});
