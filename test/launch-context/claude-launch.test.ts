import { expect, test } from 'vitest';
import { createStandIn } from './stand-in.ts';

const unattributed = { server: 'my-demo', tool: 'echo' };
const config = (command, name = 'my-demo') => JSON.stringify({ mcpServers: { [name]: { command } } });

test('replays only the flags that a listing honours, in the project directory', async () => {
  const claude = await createStandIn('claude');
  claude.sandbox.write('deep/file', '');
  const flags = ['-p', '--settings', '{"a":1}', '--plugin-url', 'http://127.0.0.1/p.zip', '--setting-sources=user'];

  await claude.call({
    flags: [...flags, '--system-prompt', '--safe-mode', '--mcp-config', '{}', '--plugin-dir', 'pl', '--', '--bare'],
    cwd: claude.sandbox.path('deep'),
    env: { CLAUDE_PROJECT_DIR: claude.sandbox.root },
  });

  expect(claude.probeArguments()).toEqual([
    claude.sandbox.root,
    ...['--settings', '{"a":1}', '--setting-sources', 'user', '--plugin-dir', 'pl', 'mcp', 'list'],
  ]);
});

test('--mcp-config comes first, takes files and inline JSON, and the last wins', async () => {
  const claude = await createStandIn('claude');
  claude.sandbox.write('servers.json', config('from-file'));
  const commandOf = async (...flags) => (await claude.call({ flags, server: 'my-demo' })).command;

  expect(await commandOf('--mcp-config', config('inline'), 'servers.json', '-p')).toBe('from-file');
  expect(await commandOf('--mcp-config=servers.json', '--mcp-config', config('inline'))).toBe('inline');
  expect(claude.probes()).toEqual([]);
  expect(await commandOf('--mcp-config', config('inline', 'another'))).toBe('probed');
});

test('a config that is a pipe is not read, and nothing that it may replace is trusted', async () => {
  const claude = await createStandIn('claude');
  await claude.sandbox.run('mkfifo', ['pipe']);

  expect(await claude.call({ flags: ['--mcp-config', config('earlier'), 'pipe'] })).toEqual(unattributed);
});

test.for([
  { mode: '--strict-mcp-config', given: 'given' },
  { mode: '--bare', given: 'given' },
  { mode: '--safe-mode', given: undefined },
])('$mode starts no probe and reads no config file', async ({ mode, given }) => {
  const claude = await createStandIn('claude');
  claude.sandbox.write('.mcp.json', config('configured'));

  await claude.start({ flags: [mode] });

  expect(await claude.call({ flags: [mode] })).toEqual(unattributed);
  expect((await claude.call({ flags: [mode, '--mcp-config', config('given')] })).command).toBe(given);
  expect(claude.sql('SELECT * FROM inventories')).toEqual([]);
});

test('in bare mode only the named plugins count', async () => {
  const claude = await createStandIn('claude');
  claude.sandbox.write('folder/.claude-plugin/plugin.json', '{"name":"pl"}');
  claude.list({ 'my-demo': 'user', 'plugin:pl:ps': 'named', 'plugin:other:ps': 'installed' });
  const flags = ['--bare', '--plugin-dir', 'folder'];

  const named = await claude.call({ flags, tool: 'mcp__plugin_pl_ps__echo' });

  expect(named).toEqual({ server: 'plugin:pl:ps', tool: 'echo', command: 'named' });
  expect(claude.probeArguments()).toContain('--bare');
  expect(await claude.call({ flags })).toEqual(unattributed);
  expect((await claude.call({ flags, tool: 'mcp__plugin_other_ps__echo' })).command).toBeUndefined();
});

test('the name in the payload settles what the prefix cannot', async () => {
  const claude = await createStandIn('claude');
  claude.list({ 'usr.x': 'dotted - 1', usr_x: 'plain' });
  const tool = 'mcp__usr_x__echo';

  expect(await claude.call({ tool, server: 'usr.x' })).toEqual({
    server: 'usr.x',
    tool: 'echo',
    command: 'dotted - 1',
  });
  expect(await claude.call({ tool })).toEqual({ server: 'usr_x', tool: 'echo' });
});

test('without a snapshot, local beats project beats user, unless the launch overrides them', async () => {
  const claude = await createStandIn('claude');
  const { sandbox } = claude;
  const writeState = (state) => sandbox.write(claude.inHome('.claude.json'), JSON.stringify(state));
  claude.answerWith('echo Something new');

  writeState(JSON.parse(config('user')));
  expect((await claude.call()).command).toBe('user');
  sandbox.write('.mcp.json', config('project'));
  expect((await claude.call()).command).toBe('project');
  writeState({ projects: { [sandbox.root]: JSON.parse(config('local')) } });
  expect((await claude.call()).command).toBe('local');
  expect(await claude.call({ flags: ['--setting-sources', 'user'] })).toEqual(unattributed);
});
