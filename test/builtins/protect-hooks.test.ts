import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

async function setUp(provider = 'claude') {
  const sandbox = await createSandbox();
  sandbox.write('.husky/pre-commit', 'true');
  await sandbox.install({ providers: provider, use: 'protect-hooks' });
  return { sandbox, agent: createCaller(sandbox, provider) };
}

const commands = {
  deny: [
    'git commit --no-verify -m x',
    'git commit --no-veri',
    'git commit -anm x',
    'git add . && git -C . push --no-verify origin main',
    'git merge --no-verify topic',
    'git rebase --no-verify main',
    'FLAG=--no-verify; git commit $FLAG',
    'git -c core.hooksPath=/dev/null commit',
    'git -c CORE.HOOKSPATH= ci -m x',
    'git --config-env=core.hooksPath=X push',
    'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git commit',
    'git config core.hooksPath /dev/null',
    'git config --global core.hooksPath ""',
    'git config --unset core.hooksPath',
    'git config set core.hookspath x',
    'AGENTHOOKS=0 git commit',
    'export AGENTHOOKS_SKIP=lint; git commit',
    'env HUSKY=0 git commit',
    'HUSKY=0 npm version patch',
    "LEFTHOOK=0 bash -c 'git push'",
    'SKIP=eslint git commit',
    'PREK_SKIP=eslint git commit',
    'AGENTHOOKS=0 ./release.sh',
    'npm version patch --no-commit-hooks',
    'pnpm agenthooks uninstall',
    'agenthooks uninstall',
    'npx agenthooks install --yes',
    './node_modules/.bin/agenthooks uninstall --user',
  ],
  ask: [
    'rm .git/hooks/pre-commit',
    'rm -rf .git/hooks',
    'mv .git/hooks .git/hooks.off',
    'chmod -x .husky/pre-commit',
    'cd .git && echo "exit 0" > hooks/pre-push',
    'rm -rf .claude',
    'chmod -x "$(git rev-parse --git-common-dir)/hooks/pre-commit"',
    'rm "$(git rev-parse --git-path hooks)/pre-commit"',
    'git checkout HEAD~2 -- .claude/settings.json',
    'git restore --source=HEAD~2 .claude',
    'echo {} > ~/.claude/settings.json',
    "sed -i '' s/a/b/ .claude/settings.local.json",
    'rm -rf ~/.local/state/agenthooks',
    'agenthooks checkpoint drop --all --yes',
    'npx lefthook uninstall',
    'pre-commit uninstall',
  ],
  none: [
    'git commit -m "no --no-verify"',
    'git commit -m -n',
    'git commit --no-verify --verify',
    'git push -n',
    'git merge -n --no-verify-signatures topic',
    'git log -n 3 --grep=--no-verify',
    'git config core.hooksPath',
    'git config --get core.hooksPath || true',
    'git config user.name x',
    'git -c core.hooksPath=/dev/null status',
    'HUSKY=0 npm ci',
    'export HUSKY=0; pnpm install --frozen-lockfile',
    'HUSKY=1 git commit',
    'SKIP=slow npm test',
    'SKIP=mypy pre-commit run --all-files',
    'echo AGENTHOOKS=0 git commit',
    'agenthooks install',
    'agenthooks uninstall --help',
    'agenthooks checkpoint restore abc',
    'cat .git/hooks/pre-commit .claude/settings.json',
    'ls .git/hooks',
    'cp .claude/settings.json copy.json',
    'echo "use: []" > agenthooks.yaml',
    'mkdir -p .claude/commands && echo x > .claude/commands/a.md',
    "find . -name '*.pyc' -delete",
    'npx prettier --write .',
    'rm -rf .github',
    'git checkout main -- .',
    'chmod -R u+w .',
    'rm -f .git/index.lock',
  ],
};

test.each(Object.entries(commands))('the verdict on these commands is %s', async (verdict, list) => {
  const { agent } = await setUp();
  const found = [];
  for (const command of list) found.push([command, decisionOf(await agent.shell(command)) ?? 'none']);
  expect(found).toEqual(list.map((command) => [command, verdict]));
});

test('an edit of a hook file is asked about, behind a symlink and in the folder of core.hooksPath too', async () => {
  const { sandbox, agent } = await setUp();
  symlinkSync('.git/hooks', sandbox.path('linked'));
  await sandbox.git('config', 'core.hooksPath', 'tools/git hooks');
  for (const path of ['.git/hooks/pre-push', 'linked/pre-push', 'tools/git hooks/pre-push', '.codex/hooks.json'])
    expect(decisionOf(await agent.preEdit(path)), path).toBe('ask');
  expect(reasonOf(await agent.preEdit('.codex/hooks.json'))).toContain('the hook settings of Codex');
  for (const path of ['agenthooks.yaml', 'src/hooks/use-thing.ts', '.claude/agents/a.md'])
    expect(decisionOf(await agent.preEdit(path)), path).toBeUndefined();
});

test('Codex, which cannot ask, is denied', async () => {
  const { agent } = await setUp('codex');
  expect(decisionOf(await agent.preEdit('.codex/hooks.json'))).toBe('deny');
});

test("a person's own --no-verify is not refused", async () => {
  const { sandbox } = await setUp();
  expect(await sandbox.run('git', ['commit', '--no-verify', '--allow-empty', '-m', 'x'])).toMatchObject({
    exitCode: 0,
  });
});
