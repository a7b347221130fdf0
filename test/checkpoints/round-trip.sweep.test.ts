import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from '../support/git.ts';
import { sweep } from '../support/sweep.ts';
import { createCheckpointSandbox } from './support.ts';

const paths = [
  'plain.txt',
  '-rf',
  '007',
  ' spaced ',
  'line\nbreak',
  `q"u'o\\te`,
  '*?[a]',
  '$(x) %2F',
  '日本/😀',
  '..a/.gitignore',
  'deep/er/still/file',
  'n'.repeat(255),
];
const content = fc.oneof(
  fc.constantFrom('', 'text\n', 'text\r\n'),
  fc.uint8Array({ maxLength: 5000, size: 'max' }),
  // Around the size of a chunk, and repeating within it.
  fc.constantFrom(2 ** 20 - 1, 2 ** 20, 2 ** 21 + 1).map((size) => Buffer.alloc(size, 'ab')),
);
const entry = fc.oneof(
  { arbitrary: fc.record({ content, mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444, 0o666) }), weight: 4 },
  fc.record({ link: fc.constantFrom('nowhere', 'plain.txt', '..', '.', 'é\n') }),
  fc.constant(undefined),
);
const tree = fc.array(entry, { minLength: paths.length, maxLength: paths.length });

test('a restore gives back every saved file and deletes none, and its undo gives back the rest', async () => {
  const box = await createCheckpointSandbox();
  const arrange = (entries) => {
    for (const name of readdirSync(box.root)) if (name !== '.git') rmSync(box.path(name), { recursive: true });
    for (const [index, each] of entries.entries()) {
      if (!each) continue;
      box.write(paths[index], each.content ?? '', each.mode);
      if (!each.link) continue;
      rmSync(box.path(paths[index]));
      symlinkSync(each.link, box.path(paths[index]));
    }
    return snapshot(box.root);
  };
  const restore = async (...args) =>
    JSON.parse((await box.checkpoint(['restore', '--json', ...args], { reject: true })).stdout);

  const property = fc.asyncProperty(tree, tree, async (savedEntries, laterEntries) => {
    const saved = arrange(savedEntries);
    fc.pre(Object.keys(saved).length > 0);
    const id = await box.save(Object.keys(saved));
    const later = arrange(laterEntries);
    expect((await box.checkpoint(['show', id], { stdout: 'ignore' })).stderr).toBe('');

    const elsewhere = join(box.base, 'elsewhere');
    rmSync(elsewhere, { recursive: true, force: true });
    await restore(id, '--to', elsewhere);
    expect(snapshot(elsewhere)).toEqual(saved);

    const { undo } = await restore(id);
    expect(snapshot(box.root)).toEqual({ ...later, ...saved });
    if (undo) await restore(undo);
    expect(snapshot(box.root)).toEqual({ ...saved, ...later });
  });
  await fc.assert(property, { seed: 15, numRuns: sweep({ whole: 100, quick: 8 }), endOnFailure: true });
});
