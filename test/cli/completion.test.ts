import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTerminal } from '../agents/support/terminal.ts';
import { hasProgram } from '../support/git.ts';
import { createSandbox } from '../support/sandbox.ts';

async function arrange() {
  const sandbox = await createSandbox();
  const guard = { on: 'pre-shell', deny: 'No.', examples: { denies: 'ls' } };
  const hooks = { 'lint all': { on: 'pre-commit', run: 'true' }, licence: { on: 'pre-push', run: 'true' }, guard };
  sandbox.write('agenthooks.yaml', JSON.stringify({ hooks }));
  sandbox.write('notes.txt', '');
  await sandbox.commitAll();
  return sandbox;
}

/** What is typed after the program's name, and what one Tab makes of it. */
const cases = [
  ['unin', 'uninstall'],
  ['checkpoint res', 'checkpoint restore'],
  ['run pre-comm', 'run pre-commit'],
  ['explain claude:PreToolU', 'explain claude:PreToolUse'],
  ['run pre-commit --hook li', 'run pre-commit --hook lint\\ all'],
  ['run pre-push --hook=li', 'run pre-push --hook=licence'],
  ['test licence gu', 'test licence guard'],
  ['run stop --from-r', 'run stop --from-ref'],
  ['run stop --from-ref ma', 'run stop --from-ref main'],
  ['run stop --files not', 'run stop --files notes.txt'],
];

const savedForZsh = 'agenthooks completion zsh >~/_agenthooks; fpath+=(~); autoload -Uz compinit; compinit -u';

for (const [shell, options, setup] of [
  ['bash', '--norc', 'eval "$(agenthooks completion bash)"'],
  ['zsh', '-f', 'eval "$(agenthooks completion zsh)"'],
  ['zsh', '-f', savedForZsh],
  ['fish', '--no-config', 'set fish_autosuggestion_enabled 0; agenthooks completion fish | source'],
]) {
  test.runIf(hasProgram('tmux') && existsSync(`/bin/${shell}`))(
    `Tab completes in ${shell}, after ${setup}`,
    async () => {
      const terminal = await openTerminal(await arrange(), `/bin/${shell} ${options}`, /[$#%>]/);
      await terminal.type(`${setup}; printf 'is %s\\n' ready\n`);
      await terminal.shows('is ready');
      for (const [typed, completed] of cases) {
        await terminal.type(`agenthooks ${typed}\t`);
        await terminal.shows(`agenthooks ${completed}`);
        await terminal.press('C-u');
      }
    },
  );
}

test('a broken config costs only the names of its hooks, and an unknown shell is bad usage', async () => {
  const sandbox = await arrange();
  sandbox.write('agenthooks.yaml', 'nonsense');
  const complete = (...words) => sandbox.agenthooks(['__complete', ...words]);
  expect(await complete('run', 'stop', '--hook', '')).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect((await complete('completion', '')).stdout).toBe('bash\nzsh\nfish');
  expect((await complete('builtins', 'protect-w')).stdout).toMatch(/^protect-work\tAsks/);
  expect(await sandbox.agenthooks(['completion', 'tcsh'])).toMatchObject({ exitCode: 2 });
});
