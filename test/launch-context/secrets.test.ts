import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskEndpoint } from '../../src/launch-context/mask.ts';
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

test.for([
  [['docker', '-e', 'DATABASE=x', 'image'], 'docker -e DATABASE=*** image'],
  [['run', '--no-auth', '--token', 'x', '--PassWord=x', 'file'], 'run --no-auth --token *** --PassWord=*** file'],
  [['run', '-H', 'Cookie: x', '--url=https://a:x@h/p?x'], 'run -H *** --url=https://h/p'],
  [['run', 'postgres://a:x/y@h/db', 'https://h:8080/@scope/p'], 'run postgres://h/db https://h:8080/@scope/p'],
  [['run', '--config', '{"apiKey": "x"}'], 'run --config ***'],
  [['sh', '-c', 'run --secret x --port 1'], "sh -c 'run --secret *** --port 1'"],
  [['sh', '-c', 'mode=a run --secret x'], "sh -c 'mode=a run --secret ***'"],
  ['run --config {"a": 1, "apiKey": "x"} --port 1', 'run --config *** --port 1'],
  ['run --config={"a": 1, "apiKey": "x"}', 'run --config=***'],
])('%j is shown as %s', ([command, masked]) => {
  expect(maskEndpoint({ name: 'any', command })).toEqual({ command: masked });
});

test("a secret flag's value never survives, whatever stands around it", () => {
  const flag = fc.constantFrom('--token', '--api-key', '--client_secret', '-password', '--OAuth', '--headers');
  const words = fc.array(fc.oneof(fc.string(), flag), { maxLength: 4 });
  const secret = fc.string().map((text) => `S3CRET${text.replaceAll('-', '')}S3CRET`);
  const property = fc.property(words, flag, fc.boolean(), secret, words, (before, name, isJoined, value, after) => {
    const command = ['run', ...before, ...(isJoined ? [`${name}=${value}`] : [name, value]), ...after];
    expect(maskEndpoint({ name: 'any', command }).command).not.toContain('S3CRET');
    expect(maskEndpoint({ name: 'any', command: command.join(' ') }).command).not.toContain('S3CRET');
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
