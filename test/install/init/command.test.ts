import { expect, test } from 'vitest';
import { snapshot } from '../../support/git.ts';
import { createProject } from './support.ts';

test.each(['agenthooks.yaml', 'agenthooks.yml'])('%s is never overwritten', async (name) => {
  const box = await createProject({ [name]: 'not: valid', '.husky/pre-commit': 'true\n' });
  const before = snapshot(box.root);
  expect(await box.agenthooks(['init'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(name) });
  expect(snapshot(box.root)).toEqual(before);
});

test('--dry-run shows the config and writes nothing', async () => {
  const box = await createProject({ '.husky/pre-commit': 'make check\n' });
  const before = snapshot(box.base);
  const { stdout } = await box.agenthooks(['init', '--convert', '--dry-run'], { reject: true });
  expect(stdout).toMatch(/run: \|-\n(.*\n){2} +make check\n/);
  expect(stdout).toContain('Would remove .husky/pre-commit');
  expect((await box.agenthooks(['install', '--dry-run'])).stdout).toContain('Would create agenthooks.yaml');
  expect(snapshot(box.base)).toEqual(before);
  expect(box.exists('.git/agenthooks')).toBe(false);
});

test('install runs init when there is no config, from any subdirectory, and --check does not', async () => {
  const box = await createProject({ 'sub/file': '', 'lefthook.yml': '', '.lintstagedrc': '{}' });
  expect(await box.agenthooks(['install', '--check'])).toMatchObject({ exitCode: 1 });
  expect(box.exists('agenthooks.yaml')).toBe(false);
  const { stdout } = await box.agenthooks(['install', '--json'], { cwd: box.path('sub') });
  expect(JSON.parse(stdout)).toMatchObject({
    applied: true,
    init: { beside: ['lefthook', 'lint-staged'], converted: [] },
  });
});

test('the copies of the old set-up outlive uninstall', async () => {
  const script = '\uFEFF# mine\r\nmake check\r\n';
  const box = await createProject({ '.husky/pre-commit': script });
  const { kept, hooks } = await box.init('--convert');
  expect(hooks.make.run).toMatch(/\}\nmake check$/);
  for (const command of ['install', 'uninstall']) await box.agenthooks([command]);
  expect(box.read(`${kept}/.husky/pre-commit`)).toBe(script);
});

test('a package.json that does not parse is named, and the rest is still done', async () => {
  const box = await createProject({ 'package.json': '{', '.husky/pre-commit': 'make\n' });
  expect(await box.init('--convert')).toMatchObject({
    notes: expect.arrayContaining([expect.stringContaining('package.json')]),
    hooks: { make: { run: expect.stringMatching(/\nmake$/) } },
  });
});
