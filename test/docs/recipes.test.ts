import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../support/agent-events.ts';
import { readRecipe } from '../support/recipes.ts';
import { createSandbox, projectRoot } from '../support/sandbox.ts';

const setUp = async (config) => {
  const sandbox = await createSandbox();
  await sandbox.install(config);
  await sandbox.commitAll();
  return { sandbox, agent: createCaller(sandbox) };
};

test("the README's config installs, and its examples hold", async () => {
  const [, config] = /```yaml\n([^`]+)```/.exec(readFileSync(join(projectRoot, 'README.md'), 'utf8'));
  const { sandbox, agent } = await setUp(config);
  const { passed, examples } = JSON.parse((await sandbox.agenthooks(['test', '--json'])).stdout);
  expect([passed, examples.length]).toEqual([true, 2]);
  expect(reasonOf(await agent.shell('npm publish --tag next'))).toContain('Releases go through CI.');
});

test('format on edit', async () => {
  const { sandbox, agent } = await setUp(readRecipe('Format on edit'));
  symlinkSync(join(projectRoot, 'node_modules'), sandbox.path('node_modules'));
  for (const name of ['edited.js', 'staged.js']) sandbox.write(name, 'let a=1');
  expect((await agent.postEdit('edited.js')).hookSpecificOutput.additionalContext).toContain('rewrote edited.js');
  expect(sandbox.read('edited.js')).toBe('let a = 1;\n');
  await sandbox.git('add', 'staged.js');
  await sandbox.git('commit', '-m', 'Add');
  expect(await sandbox.git('show', 'HEAD:staged.js')).toBe('let a = 1;');
});

test('a test gate', async () => {
  const { sandbox, agent } = await setUp(readRecipe('A test gate'));
  await sandbox.git('init', '-q', '--bare', '../remote');
  await agent.prompt();
  sandbox.write('a.test.js', "throw new Error('still red')");
  expect(reasonOf(await agent.stop())).toContain('still red');
  await sandbox.commitAll();
  expect((await sandbox.run('git', ['push', '../remote', 'main'])).stderr).toContain('still red');
  sandbox.write('a.test.js', '');
  expect(await agent.stop()).toEqual({});
});

test('protect secrets', async () => {
  const { sandbox, agent } = await setUp(readRecipe('Protect secrets'));
  expect(decisionOf(await agent.preEdit('api/.env.local'))).toBe('deny');
  expect(decisionOf(await agent.shell('cd api && grep KEY .env'))).toBe('deny');
  expect(decisionOf(await agent.prompt(`use AKIA${'X'.repeat(16)}`))).toBe('block');
  expect([await agent.preEdit('.env.example'), await agent.shell('cat README.md')]).toEqual([{}, {}]);
  sandbox.write('key.pem', '');
  await sandbox.git('add', 'key.pem');
  expect(await sandbox.run('git', ['commit', '-m', 'Add'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('holds secrets'),
  });
});

test('forbid --no-verify', async () => {
  const { agent } = await setUp(readRecipe('Forbid --no-verify'));
  for (const command of [
    'git commit -anm x',
    'git push --no-verify',
    'git -c core.hooksPath= commit',
    'AGENTHOOKS=0 git commit',
  ]) {
    expect(decisionOf(await agent.shell(command)), command).toBe('deny');
  }
  for (const command of ['git commit -m "drop --no-verify"', 'git push -n'])
    expect(await agent.shell(command), command).toEqual({});
});

test("the manual's command patterns match what it says they do", async () => {
  const table = readFileSync(join(projectRoot, 'docs/config.md'), 'utf8').split('| Pattern |')[1].split('\n\n')[0];
  const rows = table
    .split('\n')
    .slice(2)
    .map((row) =>
      row.split(' | ').map((cell) => [...cell.replaceAll('\\|', '|').matchAll(/`([^`]+)`/g)].map(([, code]) => code)),
    );
  const hooks = Object.fromEntries(
    rows.map(([[command]], row) => [`row-${row}`, { on: 'pre-shell', command, deny: 'No.' }]),
  );
  const { agent } = await setUp({ providers: 'claude', hooks });
  expect(rows.length).toBeGreaterThan(3);
  for (const [row, [, matching, others]] of rows.entries()) {
    for (const command of matching) expect(reasonOf(await agent.shell(command)), command).toContain(`row-${row}:`);
    for (const command of others)
      expect(reasonOf(await agent.shell(command)) ?? '', command).not.toContain(`row-${row}:`);
  }
});
