import { expect, test } from 'vitest';
import { createStandIn } from './stand-in.ts';

const findSecrets = async ({ sandbox }) => (await sandbox.run('grep', ['-rla', 'S3CRET', sandbox.state])).stdout;

test('a snapshot holds the enabled servers, masked, and nothing of the launch', async () => {
  const codex = await createStandIn('codex');
  const listing = [
    { name: 'my-demo', transport: { command: 'run', args: ['--api-key', 'S3CRET', 'a b'], env: { A: 'S3CRET' } } },
    {
      name: 'web',
      transport: { url: 'https://u:S3CRET@example.com/mcp?k=S3CRET#S3CRET', http_headers: { a: 'S3CRET' } },
    },
    { name: 'off', enabled: false, transport: { command: 'off' } },
  ];
  codex.answerWith(`echo '${JSON.stringify(listing)}'; echo S3CRET >&2`);

  await codex.call({ flags: ['-c', 'a="S3CRET"'], env: { ANYTHING: 'S3CRET' } });

  expect(JSON.parse(codex.sql('SELECT servers FROM inventories')[0].servers)).toEqual([
    { name: 'my-demo', prefix: 'mcp__my_demo__', command: "run --api-key *** 'a b'" },
    { name: 'web', prefix: 'mcp__web__', url: 'https://example.com/mcp' },
  ]);
  expect(await findSecrets(codex)).toBe('');
});

test("Claude's listing is masked, and neither its statuses nor inline configs are kept", async () => {
  const claude = await createStandIn('claude');
  claude.answerWith(`cat <<'END'
Checking MCP server health…

plugin:pl:ps: run --header Authorization: Bearer S3CRET --port 1 - - Not checked (folder not trusted)
web: http://u:S3CRET@example.com/x?k=S3CRET (HTTP) - ✘ Failed to connect — S3CRET - ✘ Failed
off: run - ⊘ Disabled for this project (re-enable via /mcp)
END`);
  const inline = JSON.stringify({ mcpServers: { given: { command: 'run', args: ['--token=S3CRET', 'S3CRET'] } } });

  await claude.call({ flags: ['--mcp-config', inline, '--settings', '{"env":{"A":"S3CRET"}}'] });

  expect(JSON.parse(claude.sql('SELECT servers FROM inventories')[0].servers)).toEqual([
    { name: 'plugin:pl:ps', plugin: 'pl', prefix: 'mcp__plugin_pl_ps__', command: 'run --header *** --port 1' },
    { name: 'web', prefix: 'mcp__web__', url: 'http://example.com/x' },
  ]);
  expect(await findSecrets(claude)).toBe('');
});

test.for(['echo S3CRET; echo S3CRET >&2; exit 3', 'echo "[S3CRET"'])(
  'a failure quotes nothing: %s',
  async (failure) => {
    const codex = await createStandIn('codex');
    codex.answerWith(failure);

    await codex.call({ flags: ['-c', 'a="S3CRET"'] });
    await codex.settle();

    expect(codex.sandbox.read(`${codex.sandbox.state}/logs/async.log`)).toContain('could not list the MCP servers');
    expect(await findSecrets(codex)).toBe('');
  },
);
