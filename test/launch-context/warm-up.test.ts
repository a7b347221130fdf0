import { expect, test } from 'vitest';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createStandIn, demoTool } from './stand-in.ts';

test.for(['codex', 'claude'])('%s: session start warms the inventory once, without waiting', async (provider) => {
  const agent = await createStandIn(provider);
  agent.listWhenReleased({ 'my-demo': 'warm' });

  await agent.start();
  expect(agent.sql('SELECT servers, claimedAt FROM inventories')).toEqual([
    { servers: null, claimedAt: expect.any(Number) },
  ]);
  agent.release();
  await agent.settle();
  await agent.start();

  expect((await agent.call()).command).toBe('warm');
  expect(agent.probes()).toHaveLength(1);
});

test('session start with --async warms it too', async () => {
  const codex = await createStandIn('codex');

  await codex.start({ flags: ['-c', 'a=1'], args: '--async' });
  await codex.settle();

  expect(codex.probeArguments()).toContain('a=1');
});

test('nothing is looked up when no hook can see an MCP call', async () => {
  const codex = await createStandIn('codex', {
    shorthand: { on: 'pre-shell', deny: 'No.' },
    command: { on: 'pre-tool', command: 'rm', deny: 'No.' },
    files: { on: 'pre-tool', files: '*.env', deny: 'No.' },
    tools: { on: 'post-tool', tool: ['edit', 'Bash', 'view_*'], run: 'true' },
    stop: { on: 'stop', run: 'true' },
  });

  await codex.start();
  await codex.call();

  expect(codex.sql('SELECT * FROM inventories')).toEqual([]);
});

test('nothing is looked up for another tool, or for a server that no hook names', async () => {
  const codex = await createStandIn('codex', { guard: { on: 'pre-tool', tool: ['shell', 'mcp:github'], deny: 'No.' } });

  await codex.call({ tool: 'Bash' });
  await codex.call();

  expect(codex.sql('SELECT * FROM inventories')).toEqual([]);
});

test.for([undefined, 'mcp:github/*', 'mcp__github__search', 'mcp*', '*'])('tool: %s warms it', async (tool) => {
  const codex = await createStandIn('codex', { guard: { on: 'codex:PreToolUse', tool, deny: 'No.' } });

  await codex.start();
  await codex.settle();

  expect(codex.probes()).toHaveLength(1);
});

test('AGENTHOOKS_MCP_PROBE=0 starts no worker', async () => {
  const codex = await createStandIn('codex');
  const env = { AGENTHOOKS_MCP_PROBE: '0' };

  await codex.start({ env });
  await codex.call({ env });

  expect(codex.sql('SELECT workerPid FROM inventories')).toEqual([{ workerPid: null }]);
});

test('a probe that hangs is killed with its process group', async () => {
  const codex = await createStandIn('codex');
  codex.answerWith('trap "" TERM; sleep 100 & echo $! >"$HOME/server"; wait');

  await codex.start({ env: { AGENTHOOKS_TEST_LIMITS: 'mcpProbeMs=2000' } });
  await codex.settle();

  await waitUntil(() => !isRunning(codex.sandbox.read(codex.inHome('server'))));
  expect(codex.sandbox.read(`${codex.sandbox.state}/logs/async.log`)).toContain('ran out of time');
});

test('a hook that the probe fires runs nothing, and the probe belongs to no session', async () => {
  const claude = await createStandIn('claude');
  const payload = { session_id: 'inner', hook_event_name: 'PreToolUse', tool_name: demoTool('claude') };
  claude.answerWith(
    `echo '${JSON.stringify(payload)}' | OTHER_KEY=1 agenthooks run --provider claude; env >"$HOME/env"`,
  );

  await claude.start({ env: { CLAUDE_CODE_MESSAGING_TOKEN: 'private', CLAUDE_CODE_SESSION_ID: 'outer' } });
  await claude.settle();

  expect(claude.probes()).toHaveLength(1);
  expect(claude.listSeen()).toEqual([]);
  expect(claude.sandbox.read(claude.inHome('env'))).not.toContain('CLAUDE_');
});
