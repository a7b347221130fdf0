import { expect, test } from 'vitest';
import { snapshot } from '../../support/git.ts';
import { createProject } from '../init/support.ts';

const config = (word) => `providers: [claude]\nhooks:\n  say: {on: pre-commit, run: echo ${word} >> ~/log}\n`;
const prepare = (box, env = {}, args = []) =>
  box.agenthooks(['install', ...args], {
    env: { npm_lifecycle_event: 'prepare', INIT_CWD: box.root, ...env },
    all: true,
  });

test.each([
  ['a person', {}],
  ['an agent', { CODEX_THREAD_ID: 'thread' }],
])('npm install by %s approves a first config, and shows a changed one without approving it', async (_, env) => {
  const box = await createProject({
    'agenthooks.yaml': config('first'),
    'package.json': { scripts: { prepare: 'agenthooks install --yes' } },
  });
  box.env.PATH += `:${process.env.PATH}`;
  const npmInstall = () => box.run('npm', ['install', '--offline', '--no-audit', '--no-update-notifier'], { env });
  expect(await npmInstall()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('echo first') });
  box.write('agenthooks.yaml', config('second'));
  box.write('.git/hooks/pre-commit', '#!/bin/sh\n');
  expect(await npmInstall()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/To approve:\n.*echo second/),
  });
  await box.commit();
  expect(box.takeLog()).toEqual(['first']);
});

test.each([
  ['without git', { repository: false }, {}],
  ['for a linked dependency', {}, { INIT_CWD: '/' }],
  ['for a git dependency', {}, { _PACOTE_NO_PREPARE_: 'git+file:///a' }],
  ['while packing', {}, { npm_command: 'pack' }],
])('%s, nothing is written anywhere', async (_, options, env) => {
  const box = await createProject({ 'agenthooks.yaml': config('first') }, options);
  const before = snapshot(box.base);
  expect(await prepare(box, env)).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: expect.stringContaining('no hooks'),
  });
  expect(snapshot(box.base)).toEqual(before);
  expect(box.exists('.git/agenthooks')).toBe(false);
});

test('a missing config is not written, and a broken one is reported without failing', async () => {
  const box = await createProject({});
  expect(await prepare(box)).toMatchObject({ exitCode: 0 });
  expect(snapshot(box.root)).toEqual({});
  box.write('agenthooks.yaml', 'hooks: [');
  expect(await prepare(box)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('agenthooks.yaml:1') });
  expect(await prepare(box, {}, ['--check'])).toMatchObject({ exitCode: 1 });
});
