// Checks whose work a call moves, so that moving a file does not make its content the session's own.
import { relative } from 'node:path';
import { listUncommitted, readSharedStatus } from '../../../git/changes/status.ts';
import { git, splitOnNul } from '../../../git/run-git.ts';
import { whoChanged } from '../../../sessions/authorship/who-changed.ts';
import { debugError } from '../../../system/debug.ts';
import { resolveParent } from '../../../system/files.ts';
import { isInside } from '../../../system/paths.ts';
import type { Exchange } from '../decode/exchange.ts';

const listedBytes = 100_000;

/** Whether anything at these paths may be neither committed nor the session's own. */
export function mayMoveOthersWork(exchange: Exchange, sources: readonly string[]): boolean {
  const { event, session, store, workspace } = exchange;
  const { root } = workspace;
  if (!workspace.gitDirectory) return true;
  try {
    const real = sources.map(resolveParent);
    if (!real.every((path) => isInside(root, path))) return true;
    const paths = real.map((path) => relative(root, path));
    // These include ignored files and nested clones, which have no author.
    const untracked = git(['--literal-pathspecs', 'ls-files', '--others', '-z', '--', ...paths], {
      cwd: root,
      maxBytes: listedBytes,
    });
    const status = readSharedStatus(event);
    const others = splitOnNul(untracked);
    if (untracked.length >= listedBytes || new Set(others).difference(new Set(status.untracked)).size > 0) return true;
    const isMoved = (path: string): boolean => paths.some((source) => `${path}/`.startsWith(`${source}/`));
    const files = listUncommitted(status).filter(({ path }) => isMoved(path));
    const authors = store.attempt((transaction) => whoChanged(transaction, session, workspace, files));
    return files.some(({ path }) => authors?.get(path)?.own !== 'name');
  } catch (error) {
    debugError('looking at what a call moves', error);
    return true;
  }
}
