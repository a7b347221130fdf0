import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { createRepository } from '../../support/git.ts';
import { arrange as arrangeWarm, decide } from '../../warm/arrange.ts';

const secrets = { on: ['pre-read', 'pre-edit'], files: '.env*', exclude: '*.example', deny: 'Secret.' };

async function arrange(hooks: object = { secrets }) {
  const repo = await createRepository(hooks, { 'src/app.js': 'process.env.API_KEY\n', '.env.example': 'API_KEY=\n' });
  repo.write('.env', 'API_KEY=hunter2\n');
  return repo;
}

test.each(['claude', 'codex'])('a guard with files covers the shell of %s', async (provider) => {
  const repo = await arrange();
  symlinkSync('.env', repo.path('link'));
  const agent = createCaller(repo, provider);
  for (const command of ['cat .env', 'cd src && head ../link', 'grep -r API_KEY .', 'echo x > .env.local'])
    expect(reasonOf(await agent.shell(command)), command).toMatch(/Secret\. The command would reach \.env/);
  for (const command of ['grep -rn process.env .', 'cat .env.example', 'ls -l .env', 'rm link'])
    expect(decisionOf(await agent.shell(command)), command).toBeUndefined();
});

test('a search is judged by the files as they are at each call', async () => {
  const repo = await arrange();
  const agent = createCaller(repo);
  const grep = (input) => agent.send('PreToolUse', { tool_name: 'Grep', tool_input: { pattern: 'API_KEY', ...input } });
  expect(decisionOf(await grep({ path: '.env' }))).toBe('deny');
  expect(decisionOf(await grep({}))).toBeUndefined();
  expect(decisionOf(await grep({ output_mode: 'content', glob: '*.js' }))).toBeUndefined();
  expect(decisionOf(await grep({ output_mode: 'content' }))).toBe('deny');
  repo.write('.gitignore', '.env\n');
  expect(decisionOf(await grep({ output_mode: 'content' }))).toBeUndefined();
});

test('a pre-edit guard lets a command read', async () => {
  const repo = await arrange({ secrets: { ...secrets, on: 'pre-edit' } });
  const agent = createCaller(repo);
  expect(decisionOf(await agent.shell('cat .env'))).toBeUndefined();
  expect(decisionOf(await agent.shell('sed -i s/a/b/ .env'))).toBe('deny');
});

test.each([
  ['claude', '.claude/settings.json'],
  ['codex', '.codex/hooks.json'],
])('%s is told to send shell calls, which the warm worker answers', async (provider, settings) => {
  const { sandbox, shellCall, warmUp, fireWarm } = await arrangeWarm({ secrets }, { provider });
  const { hooks } = JSON.parse(readFileSync(sandbox.path(settings), 'utf8'));
  expect('Bash').toMatch(new RegExp(hooks.PreToolUse[0].matcher ?? ''));
  sandbox.write('.env', 'API_KEY=hunter2\n');
  await warmUp();
  expect(decide(await fireWarm(shellCall('cd ~ && ls *; grep -r KEY "$OLDPWD"')))).toBe('deny');
  expect(decide(await fireWarm(shellCall('npm test > log')))).not.toBe('deny');
});

test('explain shows the file behind a command', async () => {
  const repo = await arrange();
  const explain = async (command) => (await repo.agenthooks(['explain', 'pre-shell', '--command', command])).stdout;
  expect(await explain('cat .en?')).toMatch(/secrets fires[\s\S]*files: \.env/);
  expect(await explain('cat src/app.js')).toContain('secrets: no file matches');
});

test('a script past the size limit is refused by either kind of guard', async () => {
  for (const guard of [secrets, { on: 'pre-shell', command: 'git push -f', deny: 'No.' }]) {
    const agent = createCaller(await arrange({ guard }));
    expect(reasonOf(await agent.shell('a;'.repeat(10_000_000)))).toContain('size limit');
  }
});
