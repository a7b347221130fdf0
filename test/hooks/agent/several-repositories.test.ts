import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, reasonOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

const setUp = async (place) => {
  const sandbox = await createSandbox();
  await sandbox.install({
    hooks: {
      vendored: { on: 'pre-edit', files: ['vendor/**', 'keys/*'], deny: 'Outer.' },
      force: { on: 'pre-shell', command: 'git push -f', deny: 'Outer.' },
      format: { on: 'post-edit', run: 'echo outer {files}; exit 1' },
    },
  });
  const other = sandbox.path(place);
  const hooks = {
    lock: { on: 'pre-edit', files: '*.lock', deny: 'Other.' },
    format: { on: 'post-edit', run: 'echo other {files}; exit 1' },
  };
  sandbox.write(join(other, 'agenthooks.yaml'), JSON.stringify({ hooks }));
  await sandbox.git('init', '-q', other);
  await sandbox.agenthooks(['install'], { cwd: other });
  return { sandbox, other, agent: createCaller(sandbox, 'codex') };
};

const patchOf = (...paths) => ({
  tool_name: 'apply_patch',
  tool_input: {
    command: `*** Begin Patch\n${paths.map((path) => `*** Add File: ${path}\n+x\n`).join('')}*** End Patch`,
  },
});

test('each repository that a patch touches guards and checks its own files', async () => {
  const { agent, sandbox } = await setUp('../other');
  const judge = async (...paths) => reasonOf(await agent.send('PreToolUse', patchOf(...paths)));
  expect(await judge('../other/a', 'keys/id')).toBe('[agenthooks] vendored: Outer.');
  expect(await judge('a', '../other/a.lock')).toBe('[agenthooks] lock: Other.');
  expect(await judge('../other/a', 'a.lock')).toBeUndefined();
  for (const name of ['a', '../other/b']) sandbox.write(name, '');
  const reply = await agent.send('PostToolUse', patchOf('a', '../other/b'));
  expect(reply.hookSpecificOutput.additionalContext).toMatch(/outer a\n.*other b$/s);
});

test("a nested repository's hooks add to the guards of the session's", async () => {
  const { agent, other } = await setUp('vendor/library');
  expect(reasonOf(await agent.shell('git push -f', { cwd: other }))).toBe('[agenthooks] force: Outer.');
  expect(reasonOf(await agent.preEdit('vendor/library/a.lock'))).toMatch(/Other\..*Outer\./s);
  expect(await agent.shell('git push -f', { cwd: other }, { cwd: other })).toEqual({});
});
