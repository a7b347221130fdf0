import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const providers = ['claude', 'codex'];
const theirJson = '{\r\n\t"mcpServers": {\r\n\t\t"theirs": {"command": "x"}\r\n\t}\r\n}';
const theirToml = '# Ours\n[mcp_servers.theirs]\ncommand = "x" # kept\n';
const readJsonEntry = (sandbox, path = '.mcp.json') => JSON.parse(sandbox.read(path)).mcpServers.agenthooks;
const readTomlEntry = (sandbox, path = '.codex/config.toml') => parse(sandbox.read(path)).mcp_servers?.agenthooks;

test('the committed entries hold no machine path and approve nothing', async () => {
  const sandbox = await createSandbox();

  await sandbox.install({ providers, mcp: true });

  const entry = { command: '/bin/sh', args: ['-c', expect.not.stringContaining(sandbox.base), 'agenthooks', 'mcp'] };
  expect(readJsonEntry(sandbox)).toEqual(entry);
  expect(readTomlEntry(sandbox)).toMatchObject(entry);
  expect(sandbox.read('.codex/config.toml')).not.toContain('approv');
  expect(sandbox.read('.claude/settings.json')).not.toMatch(/permissions|enabledMcp/);
  expect(statSync(sandbox.path('.codex/config.toml')).mode & 0o777).toBe(0o644);
  expect((await sandbox.agenthooks(['install'])).stdout).toContain('Already installed');
});

test.for(['uninstall', 'removing the key'])('%s restores the bytes', async (way) => {
  const sandbox = await createSandbox();
  sandbox.write('.mcp.json', theirJson);
  sandbox.write('.codex/config.toml', theirToml);
  await sandbox.install({ providers, mcp: true });
  expect([readJsonEntry(sandbox).command, readTomlEntry(sandbox).command]).toEqual(['/bin/sh', '/bin/sh']);

  await (way === 'uninstall' ? sandbox.agenthooks(['uninstall']) : sandbox.install({ providers }, ['--yes']));

  expect([sandbox.read('.mcp.json'), sandbox.read('.codex/config.toml')]).toEqual([theirJson, theirToml]);
});

test('uninstall leaves no file or folder that install made, whatever Codex added to our table', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers, mcp: true });
  const approval = '\n[mcp_servers.agenthooks.tools.job_kill]\napproval_mode = "approve"\n';
  sandbox.write('.codex/config.toml', sandbox.read('.codex/config.toml') + approval);

  expect((await sandbox.agenthooks(['uninstall'])).exitCode).toBe(0);

  expect(['.mcp.json', '.codex', '.claude'].filter(sandbox.exists)).toEqual([]);
});

test('--check sees a missing registration', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers });
  sandbox.write('agenthooks.yaml', JSON.stringify({ providers, mcp: true }));

  const { exitCode, stdout } = await sandbox.agenthooks(['install', '--check']);

  expect(exitCode).toBe(1);
  expect(stdout).toContain('.mcp.json');
});

test("--user registers it in the user's files, and takes it out again", async () => {
  const sandbox = await createSandbox();
  const [json, toml] = ['.claude.json', '.codex/config.toml'].map((name) => join(sandbox.home, name));
  sandbox.write(toml, theirToml);
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify({ providers, mcp: true }));

  await sandbox.agenthooks(['install', '--user']);
  expect([readJsonEntry(sandbox, json).command, readTomlEntry(sandbox, toml).command]).toEqual(['/bin/sh', '/bin/sh']);
  expect(statSync(json).mode & 0o777).toBe(0o600);

  await sandbox.agenthooks(['uninstall', '--user']);
  expect([sandbox.exists(json), sandbox.read(toml)]).toEqual([false, theirToml]);
});

test('in the local file, the key touches nothing that is committed', async () => {
  const sandbox = await createSandbox();
  const [json, toml] = ['.claude.json', '.codex/config.toml'].map((name) => join(sandbox.home, name));
  sandbox.write('agenthooks.local.yaml', 'mcp: true\n');

  await sandbox.install({ providers });
  expect(['.mcp.json', '.codex/config.toml'].filter(sandbox.exists)).toEqual([]);
  expect(JSON.parse(sandbox.read(json)).projects[sandbox.root].mcpServers.agenthooks.command).toBe('/bin/sh');
  expect(readTomlEntry(sandbox, toml).command).toBe('/bin/sh');

  await sandbox.agenthooks(['uninstall']);
  expect([json, toml].filter(sandbox.exists)).toEqual([]);
});

test("someone else's server of the same name is named, and neither replaced nor removed", async () => {
  const sandbox = await createSandbox();
  const theirs = [theirJson, theirToml].map((text) => text.replace('theirs', 'agenthooks'));
  sandbox.write('.mcp.json', theirs[0]);
  sandbox.write('.codex/config.toml', theirs[1]);

  const { stdout } = await sandbox.install({ providers, mcp: true });
  await sandbox.agenthooks(['uninstall']);

  expect(stdout.match(/another MCP server named "agenthooks"/g)).toHaveLength(2);
  expect([sandbox.read('.mcp.json'), sandbox.read('.codex/config.toml')]).toEqual(theirs);
});

test('a file that does not parse is named and left alone, and the hooks are still installed', async () => {
  const sandbox = await createSandbox();
  sandbox.write('.mcp.json', '{"mcpServers": ');
  await sandbox.install({ providers: ['codex'] });
  sandbox.write('agenthooks.yaml', JSON.stringify({ providers, mcp: true }));

  const { exitCode, all } = await sandbox.agenthooks(['install', '--yes'], { all: true });

  expect(exitCode).toBe(1);
  expect(all).toContain('.mcp.json:1');
  expect(sandbox.read('.mcp.json')).toBe('{"mcpServers": ');
  expect(sandbox.exists('.claude/settings.json')).toBe(true);
});

test.for([undefined, 'AGENTHOOKS_HOME', 'XDG_STATE_HOME'])(
  'the entry reaches the executable with only the variables that Codex passes on (%s)',
  async (variable) => {
    const sandbox = await createSandbox();
    if (variable) sandbox.env[variable] = join(sandbox.base, 'other state');
    await sandbox.install({ providers, mcp: true });
    const { command, args, env_vars: forwarded } = readTomlEntry(sandbox);
    const passed = ['HOME', ...forwarded].filter((name) => sandbox.env[name]);
    const environment = passed.map((name) => `${name}=${sandbox.env[name]}`);

    const { stdout } = await sandbox.run('env', ['-i', ...environment, command, ...args.with(-1, '--version')]);

    expect(stdout).toBe((await sandbox.agenthooks(['--version'])).stdout);
  },
);

test('for a teammate without agenthooks the entry ends in silence', async () => {
  const author = await createSandbox();
  await author.install({ providers, mcp: true });
  const { command, args } = readJsonEntry(author);
  const teammate = await createSandbox();

  expect(await teammate.run(command, args)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});
