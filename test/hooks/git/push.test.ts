import { expect, test } from 'vitest';
import { createRepository, listFiles } from '../../support/git.ts';

async function withRemote(run = listFiles) {
  const repo = await createRepository({ list: { on: 'pre-push', run } }, { base: 'x' });
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  await repo.git('remote', 'add', 'origin', repo.note('remote'));
  const add = async (name) => {
    repo.write(name, 'x');
    await repo.commitAll();
  };
  const push = async (...args) => {
    await repo.git('push', '-q', 'origin', ...args);
    return repo.takeListed();
  };
  return { repo, add, push };
}

test('a push lists what its commits touch: first, later, a new branch, a tag and a deletion', async () => {
  const { repo, add, push } = await withRemote();
  expect(await push('main')).toEqual(['agenthooks.yaml', 'base']);
  await add('later');
  await add('short-lived');
  await repo.git('rm', '-q', 'short-lived');
  await repo.commitAll();
  expect(await push('main')).toEqual(['later']);
  await repo.git('switch', '-qc', 'side');
  await add('on-side');
  expect(await push('side')).toEqual(['on-side']);
  await add('tagged');
  await repo.git('tag', '-am', 'Tag', 'v1');
  expect(await push('v1')).toEqual(['tagged']);
  expect(await push(':side')).toEqual([]);
});

test('the list follows the pushed refs, whatever is checked out', async () => {
  const { repo, add, push } = await withRemote();
  await push('main');
  for (const branch of ['one', 'two', 'unpushed']) {
    await repo.git('switch', '-qc', branch, 'main');
    await add(`on-${branch}`);
  }
  expect(await push('one', 'two')).toEqual(['on-one', 'on-two']);
});

test('a forced push over commits that were never fetched still has a list', async () => {
  const { repo, add, push } = await withRemote();
  await push('main');
  const remote = (...args) => repo.git('-C', repo.note('remote'), ...args);
  await remote('update-ref', 'refs/heads/main', await remote('commit-tree', '-m', 'Theirs', 'main^{tree}'));
  await add('mine');
  expect(await push('--force', 'main')).toEqual(['mine']);
});

test('a hook gets the remote, the refs and the pushed commit, and can block the push', async () => {
  const { repo } = await withRemote('{ echo {1} {branch} {commit}; cat; } > "$OUT/seen"; false');
  const id = await repo.git('rev-parse', 'HEAD');
  await repo.git('branch', 'side');
  await repo.commitAll('Not pushed');
  expect(await repo.run('git', ['push', 'origin', 'side'])).toMatchObject({ exitCode: 1 });
  expect(repo.readNote('seen')).toBe(`origin side ${id}\nrefs/heads/side ${id} refs/heads/side ${'0'.repeat(40)}\n`);
  expect(await repo.git('ls-remote', 'origin')).toBe('');
});
