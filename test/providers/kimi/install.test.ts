import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const config = (on) => ({ providers: 'kimi', hooks: { check: { on, run: 'true' } } });
const own = '# Mine.\ndefault_model = "k"\n\n[[hooks]]\nevent = "Stop"\ncommand = "mine"\n';

async function arrange(original) {
  const sandbox = await createSandbox();
  const path = join(sandbox.home, '.kimi-code/config.toml');
  if (original) sandbox.write(path, original);
  return { sandbox, path, listHooks: () => parse(sandbox.read(path)).hooks };
}

test("two clones share the user's file, which returns to its bytes when the last leaves", async () => {
  const { sandbox, path, listHooks } = await arrange(own);
  const other = await createSandbox();
  other.env.HOME = sandbox.home;
  const matcher = () => listHooks().find(({ event }) => event === 'PreToolUse').matcher;
  await sandbox.install(config('pre-shell'));
  await other.install(config('pre-edit'));
  expect([matcher(), sandbox.exists('.kimi-code')]).toEqual(['^(Bash|Edit|Write)$', false]);
  expect((await sandbox.install(config('pre-shell'))).stdout).toContain('Already installed');
  await other.agenthooks(['uninstall'], { reject: true });
  expect(matcher()).toBe('^(Bash)$');
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read(path)).toBe(own);
});

test('a fresh clone has no drift, since nothing is committed', async () => {
  const { sandbox } = await arrange();
  sandbox.write('agenthooks.yaml', JSON.stringify(config('stop')));
  expect((await sandbox.agenthooks(['install', '--check'])).exitCode).toBe(0);
});

test("someone else's unknown key, which disables our hooks too, is named", async () => {
  const { sandbox } = await arrange(`${own}name = "x"\n`);
  expect((await sandbox.install(config('stop'))).stdout).toContain('the "name" of hook 1');
  expect(await sandbox.agenthooks(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('the "name" of hook 1'),
  });
});

test('a list that is written inline is named and left alone', async () => {
  const { sandbox, path } = await arrange('hooks = []\n');
  sandbox.write('agenthooks.yaml', JSON.stringify(config('stop')));
  const { exitCode, stdout, stderr } = await sandbox.agenthooks(['install']);
  expect([exitCode, sandbox.read(path)]).toEqual([1, 'hooks = []\n']);
  expect(stdout + stderr).toContain('"hooks" written inline');
});
