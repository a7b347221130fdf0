import { expect, onTestFinished, test, vi } from 'vitest';
import { sealExecutable } from '../../scripts/build/seal-executable.ts';
import { createSandbox } from '../support/sandbox.ts';

/** Seals a script as the build does on macOS, with a stand-in for `codesign`. */
async function seal({ codesign = 'true', program = 'true' }) {
  const sandbox = await createSandbox({ repository: false });
  sandbox.write('bin/codesign', `#!/bin/sh\necho "$1" >>"$0.log"\n${codesign}\n`, 0o755);
  sandbox.write('program', `#!/bin/sh\n${program}\n`);
  vi.stubEnv('PATH', sandbox.path('bin'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await sealExecutable(sandbox.path('program'), 'darwin');
  return sandbox.read('bin/codesign.log');
}

test('the executable is signed, and the signature checked', async () => {
  expect(await seal({})).toBe('--force\n--verify\n');
});

test.each([
  ['signing fails', { codesign: 'echo no luck >&2; exit 1' }, 'no luck'],
  ['the signature is invalid', { codesign: '[ "$1" != --verify ]' }, '--verify'],
  ['the system kills the executable', { program: 'kill -KILL $$' }, 'SIGKILL'],
])('the build fails when %s', async (_, fault, message) => {
  await expect(seal(fault)).rejects.toThrow(message);
});
