// Node itself says, with NODE_DEBUG_NATIVE, which code caches it reads and uses.
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';

test('the executable has no code cache for a module that is in the snapshot, or that nothing loads', async () => {
  const sandbox = await createSandbox();
  const { stderr } = await sandbox.agenthooks(['--version'], { env: { NODE_DEBUG_NATIVE: 'SNAPSHOT_SERDES' } });
  const ids = ['child_process', 'fs', 'internal/test_runner/harness'];
  expect(ids.filter((id) => stderr.includes(`CodeCacheInfo id=${id},`))).toEqual(['child_process']);
});

test('each built-in module that a command or a hook loads has a code cache, and V8 accepts it', async () => {
  const sandbox = await createSandbox();
  const hooks = { command: { on: 'pre-commit', run: 'true' }, module: { on: 'pre-commit', module: './hook.ts' } };
  sandbox.write('agenthooks.yaml', JSON.stringify({ hooks }));
  // It fails, so that its output is shown.
  sandbox.write('hook.ts', "export default (): object => ({ decision: 'deny', reason: 'No.' });\n");
  await sandbox.git('add', '-A');
  const options = { env: { NODE_DEBUG_NATIVE: 'CODE_CACHE' } };
  const install = await sandbox.agenthooks(['install'], options);
  const commit = await sandbox.run('git', ['commit', '-m', 'Test'], options);
  const server = await sandbox.agenthooks(['mcp'], options);
  expect(commit.stderr).toContain('No.');
  for (const { stderr } of [install, commit, server]) {
    expect(stderr).toContain('is accepted');
    expect(stderr.match(/^.*(without code cache|is rejected).*$/gm)).toBeNull();
  }
});

test('V8 accepts the compiled code of each bundle that loads on demand', async () => {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yaml', JSON.stringify({ hooks: { look: { on: 'pre-commit', module: './look.mjs' } } }));
  sandbox.write(
    'look.mjs',
    `import { getAsset } from 'node:sea';
import { Script } from 'node:vm';
const isRejected = (name) => {
  const slot = Buffer.from(getAsset(name + '.cache'));
  const cachedData = slot.subarray(4, 4 + slot.readUInt32LE());
  return new Script(getAsset(name + '.cjs', 'utf8'), { cachedData }).cachedDataRejected;
};
export default () => ({ message: 'Rejected: ' + ['lazy', 'libraries', 'checks'].map(isRejected) });`,
  );
  expect((await sandbox.agenthooks(['run', 'pre-commit'])).stdout).toContain('Rejected: false,false,false');
});
