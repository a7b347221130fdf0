import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeReleasedEntries } from '../support/released-entries.ts';
import { createSandbox } from '../support/sandbox.ts';
import { createAgentSandbox } from './support/agents.ts';
import { startAppServer } from './support/codex-app-server.ts';
import { codex } from './support/drivers/codex.ts';

const config = JSON.stringify({ providers: ['codex'], hooks: { guard: { on: 'pre-shell', deny: 'No.' } } });
const toGroup = (command) => ({ hooks: [{ type: 'command', command }] });

describe.each([
  { scope: 'project', flags: [], configFile: 'agenthooks.yaml' },
  { scope: 'user', flags: ['--user'], configFile: '.config/agenthooks/config.yaml' },
])('$scope entries, as Codex itself reports them', ({ scope, flags, configFile }) => {
  async function arrange() {
    const { sandbox } = await createAgentSandbox(codex);
    const directory = scope === 'user' ? sandbox.home : sandbox.root;
    const hooksFile = join(directory, '.codex/hooks.json');
    sandbox.write(join(directory, configFile), config);
    sandbox.write(hooksFile, JSON.stringify({ hooks: { Stop: [toGroup('echo earlier')] } }));
    const agenthooks = (...args) => sandbox.agenthooks([...args, ...flags], { reject: true });
    return { sandbox, hooksFile, agenthooks };
  }

  test("install trusts ours and nobody else's", async () => {
    const { sandbox, agenthooks } = await arrange();
    await agenthooks('install');
    const { ours, others } = await readTrust(sandbox);
    expect(new Set(ours)).toEqual(new Set(['trusted']));
    expect(others).toEqual({ 'echo earlier': 'untrusted' });
  });

  test('--no-trust leaves ours to the person', async () => {
    const { sandbox, agenthooks } = await arrange();
    await agenthooks('install', '--no-trust');
    expect(new Set((await readTrust(sandbox)).ours)).toEqual(new Set(['untrusted']));
  });

  test('entries that uninstall moves up keep the trust that they had', async () => {
    const { sandbox, hooksFile, agenthooks } = await arrange();
    await agenthooks('install');
    const file = JSON.parse(sandbox.read(hooksFile));
    file.hooks.Stop.push(toGroup('echo unreviewed'), toGroup('echo reviewed'));
    sandbox.write(hooksFile, JSON.stringify(file));
    const server = await startAppServer(sandbox);
    await server.trustHooks((await server.listHooks()).filter(({ command }) => command === 'echo reviewed'));
    await server.close();

    await agenthooks('uninstall');
    expect(await readTrust(sandbox)).toEqual({
      ours: [],
      others: { 'echo earlier': 'untrusted', 'echo unreviewed': 'untrusted', 'echo reviewed': 'trusted' },
    });
  });
});

test('who trusted the entries of release 0.1.0 still trusts them after pulling the Windows commands', async () => {
  const { sandbox } = await createAgentSandbox(codex);
  const released = writeReleasedEntries(sandbox);
  const author = await createSandbox();
  await author.install(released['agenthooks.yaml']);
  expect(author.read('.codex/hooks.json')).toContain('commandWindows');
  sandbox.write('.codex/hooks.json', author.read('.codex/hooks.json'));
  expect(new Set((await readTrust(sandbox)).ours)).toEqual(new Set(['trusted']));
});

async function readTrust(sandbox) {
  const server = await startAppServer(sandbox);
  const hooks = await server.listHooks();
  await server.close();
  const { ours = [], others = [] } = Object.groupBy(hooks, ({ command }) =>
    command.startsWith('echo ') ? 'others' : 'ours',
  );
  return {
    ours: ours.map(({ trustStatus }) => trustStatus),
    others: Object.fromEntries(others.map(({ command, trustStatus }) => [command, trustStatus])),
  };
}
