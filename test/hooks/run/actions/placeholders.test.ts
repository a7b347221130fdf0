import { expect, test } from 'vitest';
import { createCaller, reasonOf } from '../../../support/agent-events.ts';
import { createSandbox } from '../../../support/sandbox.ts';

test('an edited file is an argument, never a flag or code', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({
    providers: 'claude',
    hooks: { show: { on: 'post-edit', files: '*', run: 'printf "<%s>" {files}; exit 1' } },
  });
  for (const [name, argument = name] of [
    ['KO é.json'],
    ['$(touch owned).ts'],
    ['[slug].js'],
    ['a\nb/c.ts'],
    ['-rf', './-rf'],
  ]) {
    sandbox.write(name, '');
    expect(reasonOf(await createCaller(sandbox).postEdit(name))).toContain(`\n<${argument}>`);
  }
  expect(sandbox.exists('owned')).toBe(false);
});
