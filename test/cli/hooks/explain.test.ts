import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const hooks = {
  push: { on: 'pre-shell', command: 'git push -f', deny: 'No.' },
  lint: { on: ['post-edit', 'pre-commit'], files: '*.ts', exclude: 'vendor', run: 'touch ran {files}' },
  drop: { on: 'pre-tool', tool: 'mcp:db/drop', ask: 'Sure?' },
};
const setUp = async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ hooks });
  const explain = async (...args) =>
    JSON.parse((await sandbox.agenthooks(['explain', ...args, '--json'])).stdout).hooks;
  return { sandbox, explain };
};

test('it says what fires and why, and why the others do not', async () => {
  const { sandbox } = await setUp();
  expect(
    (await sandbox.agenthooks(['explain', 'pre-shell', '--command', 'sudo git push -uf'])).stdout.split('\n'),
  ).toEqual([
    '✓ push fires: command matches "git push -f"',
    '    deny: No.',
    '- lint: it is on post-edit, pre-commit',
    '- drop: the tool is not "mcp:db/drop"',
  ]);
});

test('it names the filter that stood in the way, and runs nothing', async () => {
  const { sandbox, explain } = await setUp();
  expect((await explain('pre-tool', '--command', 'git push'))[0].why).toBe('no command matches "git push -f"');
  expect((await explain('post-edit', '--files', 'a.md'))[1].why).toBe('no file matches "*.ts"');
  expect((await explain('post-edit', '--files', 'vendor/a.ts'))[1].why).toBe('every file is excluded by "vendor"');
  expect((await explain('post-edit', '--files', 'a.md', 'b.ts'))[1]).toMatchObject({ fires: true, files: ['b.ts'] });
  expect((await explain('pre-tool', '--tool', 'mcp:db/drop'))[2].fires).toBe(true);
  sandbox.write('staged.ts', '');
  await sandbox.git('add', 'staged.ts');
  expect((await explain('pre-commit'))[1].files).toEqual(['staged.ts']);
  expect(sandbox.exists('ran')).toBe(false);
});

test('it warns when the file is not what is in force', async () => {
  const { sandbox } = await setUp();
  sandbox.write('agenthooks.yaml', 'hooks: {}');
  expect((await sandbox.agenthooks(['explain', 'stop'])).stdout).toMatch(/^No hook would fire\.\n.*not approved/);
});
