import { dirname } from 'node:path';
import {
  approvalDirectory,
  isInstalled,
  listApprovals,
  readApproval,
  readInForce,
  writeApproval,
  writeInForce,
} from '../../config/approvals.ts';
import { type LayerName, layerNames } from '../../config/config.ts';
import { configDirectories } from '../../config/config-files.ts';
import type { ConfigOnDisk } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { type HookDifference, listDifferences } from './differences.ts';

export interface ApprovalPlan {
  /** Some file's content, or its absence, has not been approved yet. */
  isPending: boolean;
  /** Approving would replace a config that is in force. */
  replacesApproved: boolean;
  changesUserHooks: boolean;
  differences: HookDifference[];
  apply(): void;
}

/** Compares the config on disk with the one in force. `apply` approves it. */
export function planApproval(workspace: Workspace | undefined, config: ConfigOnDisk): ApprovalPlan {
  const approvalsOf = (name: LayerName): string => approvalDirectory(name === 'user' ? undefined : workspace);
  const inForce = loadConfigInForce(workspace);
  const pending = layerNames.filter((name) => {
    const source = config.sources[name];
    return source ? !readApproval(approvalsOf(name), name, source.fullHash) : inForce.layers[name] !== undefined;
  });
  const hasApproved = (name: LayerName): boolean =>
    (workspace !== undefined && isInstalled(workspace)) || listApprovals(approvalsOf(name)).length > 0;
  return {
    isPending: pending.length > 0,
    replacesApproved: pending.some(hasApproved),
    changesUserHooks: pending.includes('user'),
    differences: listDifferences(inForce, config),
    apply() {
      for (const name of layerNames) {
        const source = config.sources[name];
        const approvals = approvalsOf(name);
        const layer = { ...source?.layer, recordsCalls: true };
        // The copy under the file's own hash tells an event which bases to read, since it parses no YAML.
        for (const hash of new Set(source && [source.fullHash, source.hash])) {
          // An approval that exists is compared too: the same text parses differently once a built-in hook has changed.
          if (JSON.stringify(readApproval(approvals, name, hash)) !== JSON.stringify(layer))
            writeApproval(approvals, name, hash, layer);
        }
        for (const directory of configDirectories(name, workspace)) {
          const hash = source && dirname(source.path) === directory ? source.fullHash : undefined;
          if (hash !== readInForce(approvals, name, directory)) writeInForce(approvals, name, directory, hash);
          if (hash) break;
        }
        if (name === 'repository' && workspace) writeInForce(approvals, name, undefined, source?.fullHash);
      }
    },
  };
}
