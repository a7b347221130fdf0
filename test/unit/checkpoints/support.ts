import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { saveCheckpoint } from '../../../src/checkpoints/save.ts';
import { workspaceAt } from '../../../src/git/workspace.ts';
import { readCheckpoints } from '../../support/checkpoints.ts';

/** A state directory for this process, and a clone in which `save` checkpoints `{path: content}`. */
export function createStore() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'ah-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const state = join(base, 'state');
  vi.stubEnv('AGENTHOOKS_HOME', state);
  const addClone = (name) => {
    const root = join(base, name);
    const write = (path, content) => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    };
    write('.git/HEAD', 'ref: refs/heads/main\n');
    const workspace = workspaceAt(root);
    const save = (contents, request = {}) => {
      const files = Object.entries(contents).map(([path, content]) => {
        write(path, content);
        return { path, source: join(root, path) };
      });
      return saveCheckpoint(workspace, { reason: 'test', keeping: 'whole', files, ...request });
    };
    const all = () => readCheckpoints({ state, root });
    return { root, workspace, write, save, all, ids: () => all().map(({ id }) => id) };
  };
  return { base, state, addClone, ...addClone('repo') };
}

export const setLimits = (limits) =>
  vi.stubEnv(
    'AGENTHOOKS_TEST_LIMITS',
    Object.entries(limits)
      .map(([name, value]) => `${name}=${value}`)
      .join(),
  );
