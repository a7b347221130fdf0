import { createHash } from 'node:crypto';
import { cpSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../support/agent-events.ts';
import { snapshot } from '../support/git.ts';
import { releasedInstall } from '../support/released.ts';
import { createSandbox, executable } from '../support/sandbox.ts';
import { tools } from '../support/tools.ts';

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 32);
const script = (name) => `#!/bin/sh\necho ${name} >> "$HOME/ran"\n`;

async function arrange() {
  const box = await createSandbox();
  box.write('.git/hooks/pre-commit', script('own'), 0o755);
  const pristine = snapshot(box.path('.git/hooks'));
  const fill = (text) =>
    text
      .replaceAll('<root>', box.root)
      .replaceAll('<home>', box.home)
      .replaceAll('<executable>', executable)
      .replaceAll('<worker key>', hash(executable).slice(0, 16))
      .replaceAll(/<hash of (.*?)>/g, (_, path) => hash(path));
  for (const [path, { mode, text }] of Object.entries(releasedInstall))
    box.write(fill(path), fill(text), Number(`0o${mode}`));
  await box.commitAll();
  const observe = async (cwd = box.root) => {
    box.write(join(box.home, 'ran'), '');
    await box.run('git', ['commit', '-qm', 'Test', '--allow-empty'], { cwd, reject: true });
    const guards = [];
    // The second call of each finds a warm worker.
    for (const provider of ['claude', 'claude', 'codex', 'codex'])
      guards.push(decisionOf(await createCaller(box, provider).shell('git push -f', { cwd }, { cwd })));
    return { ran: box.read(join(box.home, 'ran')).split('\n').filter(Boolean), guards: [...new Set(guards)] };
  };
  return { ...box, pristine, observe };
}

const guarded = { ran: ['gate', 'own'], guards: ['deny'] };

test('what the release wrote keeps guarding, before and after a new install, and uninstall removes all of it', async () => {
  const box = await arrange();
  const released = snapshot(box.path('.git/agenthooks/hooks'));
  const readTrust = () => box.read(join(box.home, '.codex/config.toml'));
  const trust = readTrust();
  expect(await box.observe()).toEqual(guarded);
  expect(snapshot(box.path('.git/agenthooks/hooks'))).toEqual(released);
  expect(await box.agenthooks(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Fix: agenthooks install'),
  });

  // From an agent's shell, since nothing new is approved.
  const { stdout } = await box.agenthooks(['install'], { env: { CODEX_SESSION_ID: 'abc' }, reject: true });
  expect(stdout).not.toContain('Approved');
  expect(await box.observe()).toEqual(guarded);
  expect(await box.git('config', '--list')).not.toMatch(/include|hookspath/i);
  expect(readTrust()).toContain(trust);
  expect(readdirSync(join(box.state, 'approvals'))).toHaveLength(1);

  await box.agenthooks(['uninstall'], { reject: true });
  expect(snapshot(box.path('.git/hooks'))).toEqual(box.pristine);
  expect(['.git/agenthooks', '.claude', '.codex', join(box.state, 'launcher')].filter(box.exists)).toEqual([]);
});

test("an install from one home leaves another's approvals in force", async () => {
  const box = await arrange();
  const env = { HOME: join(box.base, 'other') };
  cpSync(box.home, env.HOME, { recursive: true });
  await box.agenthooks(['install'], { env, reject: true });
  expect(decisionOf(await createCaller(box).shell('git push -f'))).toBe('deny');
  expect(await box.observe()).toEqual(guarded);
  expect(readdirSync(join(box.state, 'approvals'))).toEqual([box.read('.git/agenthooks/id').slice(0, 32)]);
});

test('uninstall needs no new install first', async () => {
  const box = await arrange();
  await box.agenthooks(['uninstall'], { reject: true });
  expect(await box.observe()).toEqual({ ran: ['own'], guards: [undefined] });
  expect([box.exists('.git/agenthooks'), readdirSync(join(box.state, 'approvals'))]).toEqual([false, []]);
  expect(box.read('.git/config')).not.toContain('include');
});

test('its approvals follow a clone that is moved or copied, and reach no other at its path', async () => {
  const box = await arrange();
  const [copy, moved] = ['copy', 'moved'].map((name) => join(box.base, name));
  cpSync(box.root, copy, { recursive: true });
  await box.agenthooks(['install'], { cwd: copy, reject: true });
  expect([await box.observe(copy), await box.observe()]).toEqual([guarded, guarded]);
  renameSync(box.root, moved);
  expect(await box.observe(moved)).toEqual(guarded);
  await box.run('git', ['clone', '-q', moved, box.root], { cwd: box.base, reject: true });
  expect(await box.observe()).toEqual({ ran: [], guards: [undefined] });
  rmSync(box.path('.git'), { recursive: true });
  expect(decisionOf(await createCaller(box).shell('git push -f')), 'as a plain folder').toBeUndefined();
});

test("a core.hooksPath of someone else's stays behind ours, without includeIf", async () => {
  const box = await arrange();
  box.write('.githooks/pre-commit', script('own'), 0o755);
  await box.git('config', 'core.hooksPath', '.githooks');
  await box.agenthooks(['install'], { reject: true });
  expect(await box.observe()).toEqual(guarded);
  expect(await box.git('config', '--list')).not.toMatch(/includeif/i);
  expect(readdirSync(box.path('.git/agenthooks'))).not.toContain('config-in-place');
});

test.runIf(tools.prek)('prek, installed over the released shims, is carried along', async () => {
  const box = await arrange();
  const hook = { id: 'n', name: 'n', language: 'system', entry: './note', always_run: true };
  box.write('note', script('prek'), 0o755);
  box.write('.pre-commit-config.yaml', JSON.stringify({ repos: [{ repo: 'local', hooks: [hook] }] }));
  await box.commitAll();
  await box.run(tools.prek, ['install'], { reject: true });
  await box.agenthooks(['install'], { reject: true });
  expect((await box.observe()).ran).toEqual(['gate', 'own', 'prek']);
});
