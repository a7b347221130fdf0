import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDiskView } from '../../../src/hooks/run/cache/tools/disk-view.ts';
import { createSandbox } from '../../support/sandbox.ts';

const names = ['a', 'a b', 'a.b', 'a-dir/a', 'é', '\u{1F600}', '～', 'tab\tname', 'new\nline', 'z/y/x'];
const name = fc.constantFrom(...names);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom('one', 'other', 'executable', 'link', 'delete'), name) },
  fc.tuple(fc.constantFrom('add', 'rm --cached -f', 'add -N', 'update-index --assume-unchanged'), name),
  fc.tuple(fc.constant('commit'), name),
);

test("a worktree's hash follows its files, whatever the index and HEAD hold", async () => {
  const box = await createSandbox();
  const hash = () => createDiskView({ root: box.root, env: box.env }).hashProject();
  const [files, stateOf, hashOf] = [new Map(), new Map(), new Map()];
  const property = fc.asyncProperty(step, async ([action, path]) => {
    if (action === 'commit') await box.commitAll();
    else if (/^(add|rm|update)/.test(action)) await box.run('git', [...action.split(' '), '--', path]);
    else {
      box.write(`${path}.new`, '');
      for (const each of [path, `${path}.new`]) rmSync(box.path(each), { force: true });
      if (action === 'link') symlinkSync('one', box.path(path));
      else if (action !== 'delete') box.write(path, action === 'other' ? 'other' : 'one');
      if (action === 'executable') chmodSync(box.path(path), 0o755);
      files.set(path, action);
    }
    const [state, now] = [names.map((each) => files.get(each) ?? 'delete').join(), await hash()];
    expect([stateOf.get(now) ?? state, hashOf.get(state) ?? now]).toEqual([state, now]);
    stateOf.set(now, state);
    hashOf.set(state, now);
  });
  await fc.assert(property, { seed: 19, numRuns: 120, endOnFailure: true });

  await box.git('init', '-q', 'nested');
  const hashes = [await hash()];
  box.write('nested/file', '');
  hashes.push(await hash());
  box.write('nested/file', 'changed');
  expect(new Set([...hashes, await hash()]).size).toBe(3);
});
