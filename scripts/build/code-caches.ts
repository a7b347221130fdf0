// Compiled code for the bundles that load on demand. V8 accepts it only in a process that started from the same snapshot
// as the one that compiled it. So the executable is packed with empty slots, compiles its own bundles, and gets them filled.
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { sealExecutable } from './seal-executable.ts';

export const lazyBundleNames = ['lazy', 'libraries', 'checks'];

// A slot starts with the length of what it holds. Until it is filled, a random mark follows, by which it is found.
const lengthBytes = 4;
const markBytes = 16;

export function writeEmptySlots(work: string): void {
  for (const name of lazyBundleNames) {
    const slot = Buffer.alloc(2 * statSync(join(work, `${name}.cjs`)).size + 256 * 1024);
    randomBytes(markBytes).copy(slot, lengthBytes);
    writeFileSync(join(work, `${name}.cache`), slot);
  }
}

export async function fillSlots(executable: string, work: string): Promise<void> {
  await sealExecutable(executable);
  await execa(executable, ['__module', join(import.meta.dirname, 'compile-bundles.ts')], {
    cwd: work,
    env: { HOME: work },
    extendEnv: false,
    input: '{}',
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
  });
  const file = readFileSync(executable);
  const descriptor = openSync(executable, 'r+');
  for (const name of lazyBundleNames) {
    const slot = readFileSync(join(work, `${name}.cache`));
    const code = readFileSync(join(work, `${name}.compiled`));
    const markAt = file.indexOf(slot.subarray(lengthBytes, lengthBytes + markBytes));
    if (markAt < 0 || lengthBytes + code.length > slot.length)
      throw new Error(`The executable has no slot for ${code.length} bytes of compiled code from ${name}.cjs.`);
    slot.writeUInt32LE(code.length);
    code.copy(slot, lengthBytes);
    writeSync(descriptor, slot, 0, slot.length, markAt - lengthBytes);
  }
  closeSync(descriptor);
}
