import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

async function arrange(config) {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yaml', typeof config === 'string' ? config : JSON.stringify(config, null, 2));
  const tryAll = async (options?) => {
    const { stdout, stderr, exitCode } = await sandbox.agenthooks(['test', '--json'], options);
    expect(stderr).toBe('');
    return { exitCode, ...JSON.parse(stdout) };
  };
  return { ...sandbox, tryAll };
}
const listFiles = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())
    : [];

test("the manual's examples do what it shows", async () => {
  const page = readFileSync(join(projectRoot, 'docs/testing.md'), 'utf8');
  const [first, shown, builtIn] = [...page.matchAll(/```\w+\n(.*?)```/gs)].map(([, text]) => text);
  const sandbox = await arrange(first);
  const failed = await sandbox.agenthooks(['test']);
  expect([failed.exitCode, `$ agenthooks test\n${failed.stdout}\n`]).toEqual([1, shown]);
  sandbox.write('agenthooks.yaml', first.replace('--force\n', '--force|-f\n'));
  expect(await sandbox.agenthooks(['test'])).toMatchObject({
    exitCode: 0,
    stdout: '✓ no-force-push  3 examples passed',
  });
  sandbox.write('agenthooks.yaml', builtIn);
  expect((await sandbox.agenthooks(['test'])).stdout).toBe('✓ protect-secrets  5 examples passed');
});

test('every kind of guard is tried, on any branch and in CI, and nothing is run or left behind', async () => {
  const examples = (denies, allows) => ({ examples: { denies, allows } });
  const sandbox = await arrange({
    use: ['protect-work', 'protect-secrets', 'protect-hooks', 'valid-json'],
    hooks: {
      'protect-work': examples(['git reset --hard', 'rm large.bin'], ['rm notes.txt', 'touch ran']),
      'protect-secrets': examples(['.env', 'cat .env'], ['notes.txt', 'ls']),
      'protect-hooks': examples(['git commit -n', '.git/hooks/pre-commit'], ['git commit', 'notes.txt']),
      'valid-json': examples('bad.json', 'good.json'),
      push: {
        ...{ on: 'pre-shell', command: 'git push', except: 'git push --dry-run', ask: 'Sure?' },
        ...{ branch: 'release', skip: 'ci', after: 'script' },
        ...examples('sudo git push', 'git push --dry-run'),
      },
      keys: {
        on: 'pre-read',
        files: ['*.pem', '~/.aws'],
        deny: 'No.',
        ...examples(['a.pem', '~/.aws/x', 'cd src && cat ../a.pem'], 'echo a.pem'),
      },
      native: { on: 'claude:PreToolUse', tool: 'Bash', command: 'reboot', deny: 'No.', ...examples('reboot', 'ls') },
      script: { on: 'pre-shell', run: '! grep -q \'"command":"touch\'', ...examples('touch ran; $(touch ran)', 'ls') },
      module: { on: 'pre-edit', module: 'guard.ts', ...examples('dist/a.js', 'src/a.js') },
      tokens: { on: ['prompt', 'pre-shell'], match: 'AKIA', deny: 'No.', ...examples('use AKIA1', 'hello') },
      dumps: { on: 'pre-commit', files: '*.sql', deny: 'No.', ...examples('db/a.sql', 'a.md') },
      review: { on: 'pre-shell', agent: 'codex', prompt: 'Look.' },
      other: { on: 'pre-shell', run: 'touch ran' },
    },
  });
  sandbox.write(
    'guard.ts',
    `export default (event: any) => event.files[0].startsWith('dist/') ? { decision: 'deny' } : {};`,
  );
  for (const [name, text] of Object.entries({ 'notes.txt': 'a', 'bad.json': '{', 'good.json': '{}', 'src/a.js': '' }))
    sandbox.write(name, text);
  await sandbox.commitAll();
  sandbox.write('notes.txt', 'b');
  sandbox.write('large.bin', 'x'.repeat(200));
  const index = readFileSync(sandbox.path('.git/index'));
  const env = { CI: '1', AGENTHOOKS: '0', AGENTHOOKS_TEST_LIMITS: 'checkpointFileBytes=100' };
  const { exitCode, examples: tried } = await sandbox.tryAll({ env, cwd: sandbox.path('src') });
  expect(tried.filter(({ passed }) => !passed)).toEqual([]);
  expect([exitCode, tried.length]).toEqual([0, 30]);
  expect(tried.find(({ hook }) => hook === 'push')).toMatchObject({ expected: 'deny', outcome: 'ask', as: 'command' });
  expect(readFileSync(sandbox.path('.git/index'))).toEqual(index);
  expect(await sandbox.git('status', '--porcelain')).toBe(' M notes.txt\n?? large.bin');
  const compiledModules = join(sandbox.state, 'cache', 'modules');
  const left = [sandbox.home, sandbox.env.TMPDIR]
    .flatMap(listFiles)
    .filter((file) => !file.parentPath.startsWith(compiledModules));
  expect(left.map(({ name }) => name)).toEqual(['.gitconfig']);
});

test('a guard that gives no answer fails either way, and so does a file that a program would not find', async () => {
  const examples = { denies: 'a', allows: 'b' };
  const sandbox = await arrange({
    hooks: {
      missing: { on: 'pre-shell', run: 'no-such-program', onError: 'block', examples },
      throws: { on: 'prompt', module: 'guard.mjs', examples },
      lint: { on: 'pre-commit', run: 'cat {files}', examples },
    },
  });
  sandbox.write('guard.mjs', 'export default () => { throw new Error("oops"); };');
  const result = await sandbox.tryAll();
  expect(result.exitCode).toBe(1);
  expect(result.examples.map(({ passed, outcome }) => [passed, outcome])).toEqual(Array(6).fill([false, 'error']));
  expect(result.examples[2].detail).toContain('oops');
});

test('it takes names, follows the layers, and says when there is nothing to try', async () => {
  const guard = (name, example) => `  ${name}:\n    on: prompt\n    deny: No.\n    examples: {${example}}\n`;
  const sandbox = await arrange('hooks:\n  bare: {on: prompt, deny: No.}\n');
  expect(await sandbox.agenthooks(['test'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^No hook has examples/),
  });
  expect(await sandbox.agenthooks(['test', 'bare'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('bare has no examples'),
  });
  expect(await sandbox.agenthooks(['test', 'bear'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no hook "bear"'),
  });

  sandbox.write('base.yaml', `hooks:\n${guard('based', 'allows: x')}`);
  sandbox.write(
    'agenthooks.yaml',
    `extends: ./base.yaml\nhooks:\n${guard('mine', 'allows: x')}${guard('off', 'allows: x')}`,
  );
  sandbox.write('agenthooks.local.yaml', 'hooks:\n  mine:\n    examples: {denies: y}\n  off: {skip: true}\n');
  expect(await sandbox.tryAll()).toMatchObject({
    examples: [
      { hook: 'based', file: sandbox.path('base.yaml'), line: 5, passed: false, outcome: 'deny', detail: 'No.' },
      { hook: 'mine', example: 'y', file: sandbox.path('agenthooks.local.yaml'), line: 3, passed: true },
    ],
    skipped: ['off'],
  });
  expect((await sandbox.agenthooks(['test', 'mine'])).exitCode).toBe(0);
});

test('editing only examples needs no approval, and no approval holds them', async () => {
  const sandbox = await createSandbox();
  const config = 'providers: claude\nhooks:\n  push:\n    on: pre-shell\n    command: git push\n    deny: No.\n';
  await sandbox.install(`${config}    examples:\n      denies: git push marker\n`);
  for (const { parentPath, name } of listFiles(join(sandbox.state, 'approvals')))
    expect(readFileSync(join(parentPath, name), 'utf8')).not.toContain('marker');
  sandbox.write('agenthooks.yaml', `${config}    examples:\n      allows: [ls]\n`);
  const reply = await createCaller(sandbox).shell('git push');
  expect([decisionOf(reply), reply.systemMessage]).toEqual(['deny', undefined]);
  expect((await sandbox.agenthooks(['install', '--check'])).exitCode).toBe(0);
  sandbox.write('agenthooks.yaml', `${config}    examples:\n      allows: [ls]\n    except: git push -n\n`);
  expect((await sandbox.agenthooks(['status'])).stdout).toContain('not approved');
});

test('`run` puts a typed call to the hooks of its event, and does not run the command', async () => {
  const sandbox = await arrange({
    use: ['protect-secrets', 'protect-work'],
    hooks: {
      push: { on: 'pre-shell', command: 'git push', deny: 'Not now.' },
      drop: { on: 'pre-tool', tool: 'mcp:db/drop', deny: 'Keep it.' },
      prod: { on: 'prompt', match: 'production', deny: 'Ask first.' },
    },
  });
  const run = async (...args) => {
    const { exitCode, stdout, stderr } = await sandbox.agenthooks(['run', ...args]);
    return `${exitCode} ${stdout}${stderr}`;
  };
  expect(await run('pre-shell', '--command', 'touch ran; git push', '--hook', 'push')).toMatch(/^1 .*Not now/s);
  expect(await run('pre-tool', '--command', 'touch ran; rm agenthooks.yaml')).toMatch(/^0 /);
  expect(await run('pre-shell', '--command', 'cat .env')).toMatch(/^1 .*\.env holds secrets/s);
  expect(await run('pre-read', '--files', '.env')).toMatch(/^1 .*\.env holds secrets/s);
  expect(await run('pre-tool', '--tool', 'mcp:db/drop')).toMatch(/^1 .*Keep it/s);
  expect(await run('prompt', '--prompt', 'to production')).toMatch(/^1 .*Ask first/s);
  expect(await run('pre-commit', '--command', 'ls')).toMatch(/^2 .*--command is for a shell call/);
  expect(sandbox.exists('ran')).toBe(false);
  expect((await sandbox.agenthooks(['checkpoint', 'list', '--json'])).stdout).toBe('[]');
});
