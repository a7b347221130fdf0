// A watch looks every second. It asks git again only when a file or a row that the answer depends on has changed.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory } from '../../config/approvals.ts';
import { layerNames } from '../../config/config.ts';
import { configDirectories, findConfigPaths } from '../../config/config-files.ts';
import { openLedger, stampLedger } from '../../findings/ledger/ledger.ts';
import type { Workspace } from '../../git/workspace.ts';
import { selectMessages } from '../../relay/message-store.ts';
import { query } from '../../store/store.ts';
import { stampOf, unlessMissing } from '../../system/files.ts';
import { type Backlog, type ReadBacklog, readBacklog } from './read-worktree.ts';

interface Remembered {
  stamp: string;
  at: number;
  backlog?: Backlog;
  error?: unknown;
}

const retryMs = 30_000;

export function rememberBacklogs(): ReadBacklog {
  const known = new Map<string, Remembered>();
  return (workspace) => {
    let last = known.get(workspace.root);
    // The stamp comes first, so that a change during the reading leads to another.
    const stamp = stampBacklog(workspace, last?.backlog);
    if (last?.stamp !== stamp || (!last.backlog && Date.now() - last.at > retryMs)) {
      last = { stamp, at: Date.now() };
      try {
        last.backlog = readBacklog(workspace);
      } catch (error) {
        last.error = error;
      }
      known.set(workspace.root, last);
    }
    if (!last.backlog) throw last.error;
    return last.backlog;
  };
}

function stampBacklog(workspace: Workspace, last: Backlog | undefined): string {
  const { root, commonDirectory, gitDirectory = commonDirectory } = workspace;
  const paths = [
    ...['HEAD', 'reftable/tables.list'].map((name) => join(gitDirectory, name)),
    ...[`refs/heads/${last?.branch || 'HEAD'}`, 'packed-refs', 'reftable/tables.list'].map((name) =>
      join(commonDirectory, name),
    ),
    ...layerNames.flatMap((layer) =>
      configDirectories(layer, workspace).flatMap((directory) => findConfigPaths(layer, directory)),
    ),
    ...(last?.basePaths ?? []),
    approvalDirectory(workspace),
    approvalDirectory(undefined),
  ];
  const files = paths.map((path) => stampOf(unlessMissing(() => statSync(path, { throwIfNoEntry: false }))));
  const ledger = openLedger(workspace);
  const rows = query((store) => [stampLedger(store, ledger), selectMessages(store, 'root = ? AND open = 1', root)]);
  return JSON.stringify([files, rows]);
}
