import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createRepository, snapshot } from '../../../support/git.ts';

/** Fails on a file that says "broken". */
export const gate = { on: 'pre-push', run: 'echo "$PWD" >> "$OUT/places"; ! grep -r broken src' };

/** A repository whose first commit is on its remote already. */
export async function createPushable(hooks: object = { gate }, files = {}) {
  const repo = await createRepository(hooks, { 'src/a.txt': 'good', ...files });
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  await repo.git('remote', 'add', 'origin', repo.note('remote'));
  await repo.git('push', '-qu', '--no-verify', 'origin', 'main');
  repo.write(repo.note('places'), '');
  const push = (args = [], options = {}) =>
    repo.run('git', ['push', '-q', 'origin', ...args], { all: true, ...options });
  const observe = async () => ({
    files: snapshot(repo.root),
    index: readFileSync(repo.path('.git/index'), 'hex'),
    worktrees: await repo.git('worktree', 'list', '--porcelain'),
  });
  return {
    ...repo,
    push,
    /** Pushes, and checks that the worktree, its index and the list of worktrees are as they were. */
    pushUntouched: async (...given) => {
      const before = await observe();
      const result = await push(...given);
      expect(await observe()).toEqual(before);
      return result;
    },
    /** Commits one content of a file, and leaves another uncommitted. */
    diverge: async (name, committed, uncommitted) => {
      await repo.stage(name, committed, uncommitted);
      await repo.git('commit', '-q', '--allow-empty', '--no-verify', '-m', 'Change');
    },
    /** The directories in which `gate` has run. */
    places: () => repo.readNote('places').split('\n').slice(0, -1),
    listKept: () => (repo.exists(join(repo.state, 'checkouts')) ? readdirSync(join(repo.state, 'checkouts')) : []),
  };
}

export const passed = { exitCode: 0 };
export const refused = (pattern) => ({ exitCode: 1, all: expect.stringMatching(pattern) });
