import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { workspaceAt } from '../../../../src/git/workspace.ts';
import { redirectToolPaths } from '../../../../src/hooks/run/tools/borrow-tools.ts';
import { quoteForShell } from '../../../../src/system/text.ts';
import { contextOf, createCaller, decisionOf, reasonOf } from '../../../support/agent-events.ts';
import { createSandbox } from '../../../support/sandbox.ts';

const manifest = { scripts: { lint: 'lint', nested: 'npx lint' }, devDependencies: { lint: '1' } };
const advice = /dependencies seem not to be installed\. Run `pnpm install` in .*new worktree/;

/** A project whose dependencies are installed nowhere, and a linked worktree of it with a staged file. */
async function arrange(hooks) {
  const sandbox = await createSandbox();
  sandbox.env.PATH += `:${process.env.PATH}`;
  sandbox.env.npm_config_offline = 'true';
  sandbox.write('package.json', JSON.stringify(manifest));
  sandbox.write('pnpm-lock.yaml', '');
  sandbox.write('.gitignore', 'node_modules/\n.venv/\n');
  await sandbox.install({ providers: 'claude', hooks });
  await sandbox.commitAll();
  const root = join(sandbox.base, 'new worktree');
  await sandbox.git('worktree', 'add', '-qb', 'topic', root);
  const agent = createCaller({ ...sandbox, root, path: (name) => join(root, name) });
  await agent.prompt();
  sandbox.write(join(root, 'packages/web/a.js'), '');
  await sandbox.git('-C', root, 'add', '.');
  const addTool = (path, script) => sandbox.write(path, `#!/bin/sh\n${script}\n`, 0o755);
  const commit = () => sandbox.run('git', ['commit', '-m', 'x'], { cwd: root, all: true });
  return { sandbox, root, agent, addTool, commit };
}

test.each([
  'lint',
  'npm run -s lint',
  'npx lint',
  'npx --no -- lint',
  'npm run -s nested',
  './node_modules/.bin/lint',
  'true && CI=1 .venv/bin/lint',
  '. .venv/bin/activate; python-lint',
])("the main checkout's tool serves `%s`, on the worktree's files", async (run) => {
  const { sandbox, root, addTool, commit } = await arrange({ lint: { on: 'pre-commit', run } });
  for (const path of ['node_modules/.bin/lint', '.venv/bin/lint', '.venv/bin/python-lint'])
    addTool(path, 'echo "ran in $PWD"; exit 1');
  sandbox.write('.venv/bin/activate', `PATH="${sandbox.path('.venv/bin')}:$PATH"`);
  expect((await commit()).all).toContain(`ran in ${root}\n\npre-commit failed`);
});

test('paths that are data, or that follow a `cd`, are left alone', async () => {
  const run = `echo .venv/bin/a '; .venv/bin/b' "; .venv/bin/c"; cd packages; .venv/bin/lint`;
  const { addTool, commit } = await arrange({ lint: { on: 'pre-commit', run } });
  addTool('.venv/bin/lint', 'true');
  expect(await commit()).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('\n.venv/bin/a ; .venv/bin/b ; .venv/bin/c\n'),
  });
});

test('whatever is quoted stays as it is, and the command after it is still redirected', async () => {
  const { root, addTool } = await arrange({});
  addTool('.venv/bin/lint', '');
  const site = { hook: { layer: 'repository' }, workspace: workspaceAt(root), directory: '.' };
  const pieces = ['.venv/bin/lint', '; ', '\n', ' && ', "'", '"', '\\', 'cd ', '<<', '(', ' '];
  const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const quote = fc.constantFrom(quoteForShell, (each) => `"${each.replace(/["\\]/g, '\\$&')}"`);
  await fc.assert(
    fc.property(text, quote, (data, quoted) => {
      const start = `echo ${quoted(data)}; `;
      expect(redirectToolPaths(`${start}.venv/bin/lint`, site)).toBe(`${start}"$AGENTHOOKS_LENDER"/.venv/bin/lint`);
    }),
    { seed: 1 },
  );
});

test("with `dir`, a package's tool comes before the root's, and the worktree's own before both", async () => {
  const hook = { on: 'pre-commit', dir: 'packages/*', files: '*.js', run: 'lint; .venv/bin/lint; exit 1' };
  const { root, addTool, commit } = await arrange({ lint: hook });
  addTool('node_modules/.bin/lint', 'echo the root');
  addTool('packages/web/node_modules/.bin/lint', 'echo the package');
  addTool('packages/web/.venv/bin/lint', 'echo its venv');
  expect((await commit()).all).toContain('the package\nits venv');
  addTool(join(root, 'packages/web/node_modules/.bin/lint'), 'echo its own');
  expect((await commit()).all).toContain('its own\nits venv');
});

test("a borrowed virtual environment imports the worktree's code, not the main checkout's", async (context) => {
  const { sandbox, root, commit } = await arrange({
    test: { on: 'pre-commit', run: '.venv/bin/python -c "import vendored, app"' },
  });
  context.skip((await sandbox.run('python3', ['-m', 'venv', '--without-pip', '.venv'])).failed, 'needs Python');
  const site = await sandbox.run(sandbox.path('.venv/bin/python'), [
    '-c',
    'import site; print(site.getsitepackages()[0])',
  ]);
  sandbox.write(join(site.stdout, 'app.pth'), `${sandbox.path('src')}\n${sandbox.path('vendor')}\n`);
  sandbox.write('vendor/vendored.py', '');
  sandbox.write('src/app.py', '');
  sandbox.write(join(root, 'src/app.py'), 'raise Exception("broken here")');
  expect((await commit()).all).toContain('Exception: broken here');
});

test("a module guard imports the main checkout's packages", async () => {
  const { sandbox, root, agent, addTool } = await arrange({ guard: { on: 'pre-shell', module: 'guard.ts' } });
  sandbox.write(
    join(root, 'guard.ts'),
    "import reason from 'rules'; export default () => ({ decision: 'deny', reason });",
  );
  expect(contextOf(await agent.shell('ls'))).toMatch(advice);
  addTool('node_modules/.bin/lint', '');
  sandbox.write('node_modules/rules/index.js', 'module.exports = "Against the rules";');
  expect(reasonOf(await agent.shell('ls'))).toContain('Against the rules');
});

test('a pass with borrowed tools is cached only until the worktree has its own', async () => {
  const { sandbox, root, addTool } = await arrange({
    lint: { on: 'pre-commit', files: '*.js', run: 'lint', cache: true },
  });
  const check = () => sandbox.agenthooks(['run', 'pre-commit'], { cwd: root, all: true });
  addTool('node_modules/.bin/lint', 'true');
  expect((await sandbox.agenthooks(['doctor'], { cwd: root })).stdout).not.toContain('needs lint');
  await check();
  expect((await check()).all).toContain('cached');
  addTool(join(root, 'node_modules/.bin/lint'), 'echo a stricter version; exit 1');
  expect((await check()).all).toContain('a stricter version');
});

test('with nothing to borrow, the person and the model are told to install, and a stop is continued once', async () => {
  const { sandbox, root, agent, commit } = await arrange({
    lint: { on: ['pre-commit', 'post-edit', 'stop'], run: 'lint' },
  });
  expect(await commit()).toMatchObject({ exitCode: 1, all: expect.stringMatching(advice) });
  expect((await sandbox.agenthooks(['doctor'], { cwd: root })).stdout).toContain('Run `pnpm install`');
  const edit = await agent.postEdit('packages/web/a.js');
  expect([decisionOf(edit), contextOf(edit)]).toEqual([undefined, expect.stringMatching(advice)]);
  expect(await agent.stop()).toMatchObject({ decision: 'block', reason: expect.stringMatching(advice) });
  expect(await agent.stop({ stop_hook_active: true })).toEqual({ systemMessage: expect.stringMatching(advice) });
});

test('`onError: allow` still lets a stop through', async () => {
  const { agent } = await arrange({ lint: { on: 'stop', run: 'lint', onError: 'allow' } });
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringMatching(advice) });
});

test('a borrowed tool that misses a package gets the advice, and one that finds a fault does not', async () => {
  const { agent, addTool } = await arrange({ types: { on: 'stop', run: 'types' } });
  addTool('node_modules/.bin/types', `echo "a.ts: Cannot find module 'zod'"; exit 2`);
  expect(reasonOf(await agent.stop())).toMatch(advice);
  addTool('node_modules/.bin/types', 'echo a.ts: wrong type; exit 2');
  expect(reasonOf(await agent.stop())).toMatch(/wrong type\n\nYou changed [^\n]*$/);
});
