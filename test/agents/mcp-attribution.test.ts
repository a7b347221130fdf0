import { describe, expect, onTestFinished, test } from 'vitest';
import { queryState } from '../support/database.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { mcp, say } from './support/steps.ts';

const server = { ...shoutServer, args: [...shoutServer.args, '--token', 'S3CRET', 'last'] };
const command = expect.stringMatching(/shout-server\.ts'? --token \*\*\* last$/);
const shout = mcp('my-demo', 'shout-text', { text: 'quiet' });

/** Runs one turn under a hook that records the call. */
async function attribute(driver, { options, flags = [], step = shout, selector = 'my-demo', arrange }) {
  const { sandbox, agent, model, install } = await createAgentSandbox(driver, options);
  delete sandbox.env.AGENTHOOKS_MCP_PROBE;
  arrange?.(sandbox);
  await install({
    record: { on: ['pre-tool', 'post-tool'], tool: `mcp:${selector}/shout-text`, run: 'cat >seen.json' },
  });
  const listInventories = () => queryState(sandbox.state, 'SELECT * FROM inventories');
  const settle = () => waitUntil(() => !listInventories().some(({ workerPid }) => isRunning(workerPid)));
  onTestFinished(settle);

  await agent.run([say('An earlier session.')], { flags });
  const { output } = await agent.run([step], { flags });
  await settle();

  expect(model.requests.at(-1)?.text, output).toContain('QUIET');
  expect((await sandbox.run('grep', ['-rla', 'S3CRET', sandbox.state])).stdout).toBe('');
  // Both sessions and all their events agree on the key, and the real listing parses.
  expect(listInventories()).toMatchObject([{ servers: expect.any(String), failedAt: null }]);
  return JSON.parse(sandbox.read('seen.json')).tool.mcp;
}

describe.for([
  {
    driver: claude,
    tool: 'shout-text',
    flags: ['--allowedTools', 'mcp__my-demo', '--mcp-config', JSON.stringify({ mcpServers: { 'my-demo': server } })],
  },
  {
    driver: codex,
    tool: 'shout_text',
    flags: Object.entries({ ...server, required: true, default_tools_approval_mode: 'approve' }).flatMap(
      ([key, value]) => ['-c', `mcp_servers.my-demo.${key}=${JSON.stringify(value)}`],
    ),
  },
])('$driver.name', ({ driver, tool, flags }) => {
  test('a server added only by a launch flag is attributed', async () => {
    expect(await attribute(driver, { flags })).toEqual({ server: 'my-demo', tool, command });
  });

  test('a server from the config files is attributed', async () => {
    const options = { mcpServers: { 'my-demo': server } };
    expect(await attribute(driver, { options })).toEqual({ server: 'my-demo', tool, command });
  });
});

test("claude: a plugin's server is attributed", async () => {
  const seen = await attribute(claude, {
    flags: ['--allowedTools', 'mcp__plugin_pl_ps', '--plugin-dir', 'folder'],
    step: mcp('plugin_pl_ps', 'shout-text', { text: 'quiet' }),
    selector: 'plugin:pl:ps',
    arrange(sandbox) {
      sandbox.write('folder/.claude-plugin/plugin.json', '{"name":"pl"}');
      sandbox.write('folder/.mcp.json', JSON.stringify({ mcpServers: { ps: server } }));
    },
  });

  expect(seen).toEqual({
    server: 'plugin:pl:ps',
    tool: 'shout-text',
    command: expect.stringMatching(/--token \*\*\*$/),
  });
});
