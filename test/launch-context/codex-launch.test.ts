import { expect, test } from 'vitest';
import { quoteForShell } from '../../src/system/text.ts';
import { waitUntil } from '../support/waiting.ts';
import { createStandIn, demoTool } from './stand-in.ts';

const unattributed = { server: 'my_demo', tool: 'echo' };
const underShells = (count) => (hook) =>
  Array.from({ length: count }).reduce((inner) => `exec sh -c ${quoteForShell(`(${inner}); exit`)}`, hook);
const configure = ({ sandbox, inHome }, text = '') =>
  sandbox.write(inHome('.codex/config.toml'), `[mcp_servers.my-demo]\ncommand = "configured"\n${text}`);

test('replays the flags in order, in every form, up to --', async () => {
  const codex = await createStandIn('codex');
  const flags = [
    '-p',
    'old',
    '-c',
    'a=1',
    'exec',
    '-cb="x y"',
    '-m',
    'm',
    '-c=c=3',
    '--config=d=$(x)',
    '--enable',
    'e',
  ];

  const seen = await codex.call({ flags: [...flags, '--disable=f', '--profile=new', 'use -c z=1', '--', '-c', 'g=1'] });

  expect(seen).toEqual({ server: 'my-demo', tool: 'echo', command: 'probed' });
  expect(codex.probeArguments()).toEqual([
    codex.sandbox.root,
    ...['-c', 'a=1', '-c', 'b="x y"', '-c', 'c=3', '--config', 'd=$(x)', '--enable', 'e', '--disable', 'f'],
    ...['--profile', 'new', 'mcp', 'list', '--json'],
  ]);
});

test('stops at the nearest Codex, which may be a daemon that another session started', async () => {
  const codex = await createStandIn('codex');
  codex.sandbox.write(codex.inHome('bin/codex-daemon'), codex.sandbox.read(codex.inHome('bin/codex')), 0o755);
  const wrap = (hook) => `AGENTHOOKS_TEST_HOOK=${quoteForShell(hook)} codex-daemon app-server`;

  await codex.call({ flags: ['-c', 'other=1'], wrap });

  expect(codex.probeArguments().slice(1)).toEqual(['mcp', 'list', '--json']);
});

test('looks at six ancestors, and beyond them reads the config files', async () => {
  const codex = await createStandIn('codex');
  configure(codex);

  await codex.start({ wrap: underShells(6) });
  expect((await codex.call({ wrap: underShells(6) })).command).toBe('configured');
  expect(codex.probes()).toEqual([]);
  expect((await codex.call({ wrap: underShells(5) })).command).toBe('probed');
});

test('--ignore-user-config is neither probed nor attributed', async () => {
  const codex = await createStandIn('codex');
  configure(codex);
  const flags = ['exec', '--ignore-user-config'];

  await codex.start({ flags });

  expect(await codex.call({ flags })).toEqual(unattributed);
  expect(codex.sql('SELECT * FROM inventories')).toEqual([]);
});

test('without a snapshot the config files count, unless the launch overrides them', async () => {
  const codex = await createStandIn('codex');
  codex.answerWith('exit 1');
  configure(codex);
  codex.sandbox.write('.codex/config.toml', '[mcp_servers.my-demo]\nargs = ["project"]\n');
  expect((await codex.call()).command).toBe('configured');

  configure(codex, `[projects.${JSON.stringify(codex.sandbox.root)}]\ntrust_level = "trusted"\n`);
  expect((await codex.call()).command).toBe('configured project');
  expect(await codex.call({ flags: ['-c', 'a=1'] })).toEqual(unattributed);

  configure(codex, 'enabled = false\n');
  expect(await codex.call()).toEqual(unattributed);
});

test('the longest prefix wins, and a tie leaves the call unattributed', async () => {
  const codex = await createStandIn('codex');
  codex.list({ a: 'short', a__b: 'long', 'my-demo': 'one', my_demo: 'other' });

  expect(await codex.call({ tool: 'mcp__a__b__c' })).toEqual({ server: 'a__b', tool: 'c', command: 'long' });
  expect(await codex.call({ tool: 'mcp__a__x__c' })).toEqual({ server: 'a', tool: 'x__c', command: 'short' });
  expect(await codex.call()).toEqual(unattributed);
});

test('a guard matches the attributed server', async () => {
  const codex = await createStandIn('codex', { guard: { on: 'pre-tool', tool: 'mcp:a--b/c', deny: 'No.' } });
  codex.list({ 'a--b': 'server' });

  const reply = await codex.send('PreToolUse', { tool_name: 'mcp__a__b__c' });

  expect(reply.hookSpecificOutput.permissionDecision).toBe('deny');
});

test('the worker of an --async call uses the launch that the call read, and the same snapshot', async () => {
  const codex = await createStandIn('codex');
  const flags = ['-c', 'a=1'];

  await codex.send('PostToolUse', { tool_name: demoTool('codex') }, { flags, args: '--async' });
  await waitUntil(() => codex.sql("SELECT * FROM firings WHERE event = 'post-tool'").length > 0);

  expect(codex.listSeen()).toEqual([{ server: 'my-demo', tool: 'echo', command: 'probed' }]);
  expect(codex.probeArguments()).toContain('a=1');
  await codex.call({ flags });
  expect(codex.probes()).toHaveLength(1);
});

test('a launch too large for the handoff still runs the event, unattributed', async () => {
  const codex = await createStandIn('codex');
  const options = { flags: ['-c', `a=${'x'.repeat(2000)}`], env: { AGENTHOOKS_TEST_LIMITS: 'headerBytes=1000' } };

  await codex.send('PostToolUse', { tool_name: demoTool('codex') }, { ...options, args: '--async' });
  await waitUntil(() => codex.sql("SELECT * FROM firings WHERE event = 'post-tool'").length > 0);

  expect(codex.listSeen()).toEqual([unattributed]);
  expect(codex.probes()).toEqual([]);
});
