import { expect, test } from 'vitest';
import { createProject, hasPeers, lefthook } from '../support.ts';

const job = (name, more = {}) => ({ commands: { [name]: { run: `echo ${name} >> ~/log`, ...more } } });

test.runIf(hasPeers).each([
  ['with an event left to it', { 'commit-msg': job('left', { files: 'echo lefthook.yml' }) }, ['left', 'moved']],
  ['with nothing left', {}, ['moved']],
])("lefthook's npm package sets itself up again %s, and each job runs once", async (_, rest, expected) => {
  const box = await createProject({
    'package.json': { devDependencies: { lefthook: '*' } },
    'lefthook.yml': { 'pre-commit': job('moved'), ...rest },
  });
  await box.run(lefthook, ['install'], { reject: true });
  await box.init('--convert');
  await box.agenthooks(['install']);
  await box.run(lefthook, ['install']);
  const { prepare } = JSON.parse(box.read('package.json')).scripts;
  await box.run('sh', ['-c', prepare], { env: { npm_lifecycle_event: 'prepare' } });
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(box.takeLog()).toEqual(expected);
});

test.runIf(hasPeers)(
  "a whole conversion removes lefthook's files, keeps local jobs local, and names what calls it",
  async () => {
    const box = await createProject({
      'lefthook.yml': { 'pre-commit': job('shared') },
      'lefthook-local.yml': { 'pre-commit': job('mine') },
      '.github/workflows/ci.yml': '- run: lefthook run pre-commit --all-files\n',
    });
    await box.run(lefthook, ['install'], { reject: true });
    const { notes } = await box.init('--convert');
    expect(notes.join('\n')).toContain('.github/workflows/ci.yml');
    expect(box.read('agenthooks.yaml')).not.toContain('mine');
    expect(box.read('agenthooks.local.yaml')).toContain('echo mine');
    expect(['lefthook.yml', 'lefthook-local.yml', '.git/hooks/pre-commit'].filter(box.exists)).toEqual([]);
  },
);

test('a config that does not parse is named and left whole', async () => {
  const box = await createProject({ 'lefthook.yml': 'pre-commit: [\n' });
  expect(await box.init('--convert')).toMatchObject({ converted: [], leftovers: [{ source: 'lefthook.yml' }] });
  expect(box.read('lefthook.yml')).toBe('pre-commit: [\n');
});
