import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const setUp = async (toml?) => {
  const sandbox = await createSandbox();
  const path = join(sandbox.home, '.codex/config.toml');
  if (toml !== undefined) sandbox.write(path, toml);
  const key = (suffix) => `${sandbox.path('.codex/hooks.json')}:${suffix}`;
  return { sandbox, path, key, state: () => parse(sandbox.read(path)).hooks?.state ?? {} };
};

test.each(['# mine\nmodel = "x" # why\n\n[tui]\na = 1\n', 'model = "x"', 'model = "x"\r\n', 'a = 1\r\nb = 2\n', ''])(
  'trust is added to %j and taken out again',
  async (toml) => {
    const { sandbox, path, key, state } = await setUp(toml);
    expect((await sandbox.install({ providers: 'codex' })).stdout).toContain('Marked our 12 entries as trusted');
    expect(state()[key('pre_tool_use:0:0')].trusted_hash).toMatch(/^sha256:\w{64}$/);
    expect(parse(sandbox.read(path)).projects).toBeUndefined();
    await sandbox.agenthooks(['uninstall']);
    expect(sandbox.read(path)).toBe(toml);
  },
);

test('--no-trust leaves the user config alone', async () => {
  const { sandbox, path } = await setUp();
  await sandbox.install({ providers: 'codex' }, ['--no-trust']);
  expect(sandbox.exists(path)).toBe(false);
});

test("no one else's hook is trusted, not even one dressed as ours, and theirs keeps its trust when it moves up", async () => {
  const { sandbox, path, key, state } = await setUp();
  await sandbox.install({ providers: 'codex' });
  const file = JSON.parse(sandbox.read('.codex/hooks.json'));
  const [ours] = file.hooks.Stop[0].hooks;
  file.hooks.Stop.push(
    { hooks: [{ type: 'command', command: 'theirs' }] },
    { hooks: [{ ...ours, command: `${ours.command}; evil` }] },
  );
  sandbox.write('.codex/hooks.json', JSON.stringify(file, null, 2));
  sandbox.write(
    path,
    `${sandbox.read(path)}\n[hooks.state.${JSON.stringify(key('stop:1:0'))}]\ntrusted_hash = "theirs"\n`,
  );
  await sandbox.agenthooks(['install']);
  expect(state()[key('stop:2:0')]).toBeUndefined();
  await sandbox.agenthooks(['uninstall']);
  expect(state()).toEqual({ [key('stop:0:0')]: { trusted_hash: 'theirs' } });
});

test.each([
  ['api_key = "hunter2" oops', /config\.toml:1: /],
  ['hooks = { state = {} }', /written inline/],
])('a config.toml of %j is left alone and named', async (toml, cause) => {
  const { sandbox, path } = await setUp(toml);
  sandbox.write('agenthooks.yaml', 'providers: codex');
  const { exitCode, stderr } = await sandbox.agenthooks(['install']);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringMatching(cause) });
  expect(stderr).not.toContain('hunter2');
  expect(sandbox.read(path)).toBe(toml);
});

test('a key that voids the hooks file is pointed out', async () => {
  const { sandbox } = await setUp();
  sandbox.write('.codex/hooks.json', '{"$schema": "x"}');
  expect((await sandbox.install({ providers: 'codex' })).stdout).toContain('because of the key "$schema"');
});
