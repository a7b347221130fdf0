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

test("files as people save them are read, and an emptied local file takes none of the team's hooks away", async () => {
  const box = await createProject({
    'lefthook.jsonc': `\uFEFF{\r\n\t// Checks\r\n\t"pre-commit": {"commands": {"a": {"run": "a //x"}, /* b */}},\r\n
      "pre-push": {"commands": {"b": {"run": "b"}}}\r\n}`,
    'lefthook-local.yml': 'pre-commit:\r\n  # commands:\r\npre-push:\r\n  commands:\r\n',
  });
  const { hooks, leftovers } = await box.init('--convert');
  expect(hooks).toEqual({ a: expect.objectContaining({ run: 'a //x' }) });
  expect(leftovers).toMatchObject([{ source: 'lefthook.jsonc: pre-push' }]);
  expect(JSON.parse(box.read('lefthook.jsonc'))['pre-push']).toEqual({ commands: { b: { run: 'b' } } });
});

test('a config of comments is not called converted', async () => {
  const box = await createProject({ 'lefthook.yml': '# pre-push:\n', '.husky/pre-commit': 'one\n' });
  const { converted, notes } = await box.init('--convert');
  expect([converted, notes]).toEqual([['husky'], expect.arrayContaining(['lefthook.yml has no jobs to convert.'])]);
});
