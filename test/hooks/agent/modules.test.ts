import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createCaller, reasonOf } from '../../support/agent-events.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

const setUp = async (name, source, settings = {}) => {
  const sandbox = await createSandbox();
  sandbox.write(name, source);
  await sandbox.install({ providers: 'claude', hooks: { own: { on: 'pre-shell', module: name, ...settings } } });
  return { sandbox, agent: createCaller(sandbox) };
};

const typedHook = `
  import { execSync } from 'node:child_process';
  import type { Hook } from 'agenthooks';
  import { prefix } from './prefix.ts';
  const loaded: string = await Promise.resolve(prefix);
  const hook: Hook = (event) => {
    console.log('{"noise":');
    execSync('echo more noise', { stdio: 'inherit' });
    return { decision: 'deny', reason: loaded + event.tool?.command };
  };
  export default hook;`;

test('a TypeScript module decides, with no Node on PATH, and what it prints stays out of the reply', async () => {
  const { sandbox, agent } = await setUp('hooks/guard.ts', typedHook);
  sandbox.write('hooks/prefix.ts', "export const prefix: string = 'saw ';");
  expect(reasonOf(await agent.shell('ls', {}, { env: { PATH: '/nonexistent' } }))).toBe('[agenthooks] own: saw ls');
});

test('a module is an ES module even in a CommonJS package', async () => {
  const { sandbox, agent } = await setUp('guard.ts', "export default (): object => ({ context: 'hi' })");
  sandbox.write('package.json', '{"type":"commonjs"}');
  expect(contextOf(await agent.shell('ls'))).toBe('hi');
});

test('the shipped types accept a right hook and refuse a wrong verdict', async () => {
  const { sandbox } = await setUp(
    'right.ts',
    "import type { Hook } from 'agenthooks';\nexport default ((event) => { if (event.tool?.class === 'shell') return { decision: 'ask' }; }) satisfies Hook;",
  );
  sandbox.write(
    'wrong.ts',
    "import type { Verdict } from 'agenthooks';\nexport const verdict: Verdict = { decision: 'block' };",
  );
  mkdirSync(sandbox.path('node_modules'));
  symlinkSync(projectRoot, sandbox.path('node_modules/agenthooks'));
  const check = (file) =>
    sandbox.run(join(projectRoot, 'node_modules/.bin/tsc'), ['--strict', '--noEmit', '--module', 'nodenext', file]);
  expect(await check('right.ts')).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await check('wrong.ts')).stdout).toContain('"block"');
});

test('returning nothing is no opinion, whatever the module leaves running', async () => {
  const { agent } = await setUp('quiet.mjs', 'export default () => { setInterval(() => {}, 1000); }');
  expect(await agent.shell('ls')).toEqual({});
});

test.each([
  ['throws', "export default () => { throw new Error('broke') }", /broke\n.*hook\.ts:1/],
  ['throws later', "export default () => new Promise(() => setTimeout(() => { throw new Error('late') }))", /late/],
  ['exits', 'export default () => process.exit(2)', /exited before it returned/],
  ['never settles', 'export default () => new Promise(() => {})', /exited before it returned/],
  ['has no default export', 'export const a = 1', /must export a function/],
  ['does not parse', 'export default (', /Expression expected|Unexpected/],
])('a module that %s has crashed', async (_, source, cause) => {
  const { agent } = await setUp('hook.ts', source);
  const reply = await agent.shell('ls');
  expect(reply).toEqual({ systemMessage: expect.stringMatching(cause) });
  expect(reply.systemMessage.length).toBeLessThan(600);
});

test('a module that spins is stopped at its timeout', async () => {
  const { agent } = await setUp('spin.mjs', 'export default () => { for (;;); }', { timeout: 1 });
  expect((await agent.shell('ls')).systemMessage).toContain('timed out after 1s');
});

test('a reason that ends in half an emoji is sent as valid text', async () => {
  const sandbox = await createSandbox();
  sandbox.write('cut.mjs', `export default () => ({ decision: 'deny', reason: 'No 😀'.slice(0, 4) });`);
  await sandbox.install({ hooks: { cut: { on: 'pre-shell', module: 'cut.mjs' } } });
  expect(reasonOf(await createCaller(sandbox, 'codex').shell('x'))).toBe('[agenthooks] cut: No \uFFFD');
});
