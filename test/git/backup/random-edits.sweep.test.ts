import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheckpoints } from '../../support/checkpoints.ts';
import { createRepository, lines, snapshot } from '../../support/git.ts';
import { sweep } from '../../support/sweep.ts';

const words = fc.constantFrom('bad', 'bad too', 'fine', 'other');
const text = fc.tuple(words, words).map(([first, last]) => lines(first, last));
const content = fc.oneof(
  { arbitrary: text, weight: 3 },
  text.map((value) => value.replaceAll('\n', '\r\n')),
  text.map((value) => value.trimEnd()),
  fc.uint8Array().map((bytes) => Buffer.concat([Buffer.from('\0bad'), bytes])),
);
const edit = fc.oneof(
  { arbitrary: fc.record({ write: content }), weight: 5 },
  fc.record({ mode: fc.constantFrom(0o755, 0o644, 0o600) }),
  fc.record({ link: fc.constantFrom('nowhere', '../agenthooks.yaml') }),
  fc.constantFrom({ remove: true }, { rename: true }, {}),
);
const scenario = fc.record({
  files: fc.array(fc.tuple(edit, edit, edit), { minLength: 12, maxLength: 12 }),
  autocrlf: fc.constantFrom('false', 'true', 'input'),
  intendsToAdd: fc.boolean(),
  passes: fc.boolean(),
});

test('random staged and unstaged edits lose no byte, and only staged content is committed', async () => {
  const repo = await createRepository({
    fixer: {
      on: 'pre-commit',
      files: 'files/*',
      run: `for f in {files}; do [ -L "$f" ] || perl -pi -e 's/bad/good/g' "$f"; done`,
      fix: true,
    },
    check: { on: 'pre-commit', run: '$VERDICT' },
  });
  const apply = (name, change) => {
    const path = repo.path(name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (change.write || change.link || change.remove) rmSync(path, { force: true });
    if (change.write) repo.write(name, change.write);
    if (change.link) symlinkSync(change.link, path);
    if (change.mode && stats?.isFile()) chmodSync(path, change.mode);
    if (change.rename && stats) renameSync(path, `${path}-renamed`);
  };
  const fixed = (value) => value.replaceAll('bad', 'good');
  const unfixed = (entries) => JSON.stringify(entries).replaceAll('good', 'bad');
  const exportIndex = async () => {
    rmSync(repo.note('index'), { recursive: true, force: true });
    const paths = (await repo.git('ls-tree', '-r', '--name-only', await repo.git('write-tree'))).split('\n');
    await repo.git('-c', 'core.autocrlf=false', 'checkout-index', `--prefix=${repo.note('index')}/`, ...paths);
    return snapshot(repo.note('index'));
  };

  const property = fc.asyncProperty(scenario, async ({ files, autocrlf, intendsToAdd, passes }) => {
    const applyAll = (phase) => files.forEach((edits, index) => void apply(`files/${index}`, edits[phase]));
    await repo.git('config', 'core.autocrlf', autocrlf);
    rmSync(repo.path('files'), { recursive: true, force: true });
    await repo.git('add', '-A');
    mkdirSync(repo.path('files'));
    applyAll(0);
    await repo.commitAll();
    applyAll(1);
    await repo.git('add', '-A');
    applyAll(2);
    if (intendsToAdd) await repo.git('add', '-N', '--ignore-removal', '.');
    const staged = (await repo.git('diff', '--cached', '--name-only', '--no-renames')).split('\n');
    const [worktree, index] = [snapshot(repo.root), await exportIndex()];

    const { failed, stderr } = await repo.commit(['--allow-empty'], { env: { VERDICT: String(passes) } });

    expect(failed).toBe(!passes);
    expect(unfixed(snapshot(repo.root))).toBe(unfixed(worktree));
    for (const path of staged) if (index[path]?.content) index[path].content = fixed(index[path].content);
    expect(await exportIndex()).toEqual(index);
    if (passes) expect(await repo.git('diff', '--cached', '--name-only')).toBe('');
    expect(stderr).not.toMatch(/newer edit|was saved|a save of/);
    expect(readCheckpoints(repo).filter(({ pinned }) => pinned)).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: sweep({ whole: 15, quick: 2 }), endOnFailure: true });
});
