import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

test('--diff gives a branch without what must stay out, warns of what does not fit, and refuses a bad range', async () => {
  const guard = { on: 'pre-read', files: 'private/**', deny: 'No.' };
  const sandbox = await createDispatchSandbox({ piped: { command: 'cat', promptMode: 'stdin' } }, { guard });
  await sandbox.git('switch', '-qc', 'topic');
  for (const name of ['first.ts', 'sub/second.ts', '.env', 'private/a.ts']) {
    sandbox.write(name, `content of ${name}\n`);
    await sandbox.commitAll();
  }
  sandbox.write('long.ts', 'a long file\n'.repeat(10_000));
  await sandbox.commitAll();
  const plan = (agent, ...flags) => sandbox.dispatchJson([agent, 'Review.', '--dry-run', ...flags]);
  const { resolvedPrompt, warnings } = await plan('reporter', '--diff', 'main..HEAD');
  expect(resolvedPrompt.match(/(?<=\+content of ).*/g)).toEqual(['first.ts', 'sub/second.ts']);
  expect(resolvedPrompt).toContain('Left out (secret): .env\nLeft out (excluded): private/a.ts');
  expect(warnings).toEqual(['the diff is too long, and lacks 1 file: long.ts']);
  expect((await plan('piped', '--diff', 'main..')).warnings).toEqual([]);
  const inFolder = await plan('piped', '--diff', 'main..', '--dir', 'sub');
  expect(inFolder.resolvedPrompt.match(/(?<=\+content of ).*/g)).toEqual(['sub/second.ts']);
  expect((await plan('piped', '--diff', 'mian..HEAD')).error).toContain('"mian" is not a commit');
  expect((await plan('piped', '--diff', 'HEAD..main')).error).toContain('holds no commits');
});
