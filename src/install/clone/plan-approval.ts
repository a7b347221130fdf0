import { dirname } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { dispatchActionKeys } from '../../config/agents.ts';
import {
  approvalDirectory,
  isInstalled,
  listApprovals,
  readApproval,
  readInForce,
  writeApproval,
  writeInForce,
} from '../../config/approvals.ts';
import { findBuiltin } from '../../config/builtin.ts';
import {
  actionsOf,
  type ConfiguredHook,
  filtersOf,
  hookKey,
  type LayerName,
  type Layers,
  layerNames,
  listPatterns,
} from '../../config/config.ts';
import { configDirectories } from '../../config/config-files.ts';
import type { ConfigOnDisk } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listTerms } from '../../hooks/match/explain-hooks.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';

export interface HookDifference {
  name: string;
  change: 'new' | 'changed' | 'removed';
  /** Such as `on pre-commit, run: prettier --write {files}`. */
  summary: string;
}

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
    differences: [
      ...listDifferences(inForce.hooks, config.hooks),
      ...listAgentDifferences(inForce.layers, config.layers),
    ],
    apply() {
      for (const name of layerNames) {
        const source = config.sources[name];
        const approvals = approvalsOf(name);
        // The same text parses differently once a built-in hook has gained an event.
        const layer = { ...source?.layer, recordsCalls: true };
        // The copy under the file's own hash tells an event which bases to read, since it parses no YAML.
        for (const hash of new Set(source && [source.fullHash, source.hash])) {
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

function listDifferences(before: readonly ConfiguredHook[], after: readonly ConfiguredHook[]): HookDifference[] {
  const earlier = new Map(before.map((hook) => [hookKey(hook), hook]));
  const kept = new Set(after.map(hookKey));
  const differing = after.filter((hook) => JSON.stringify(hook) !== JSON.stringify(earlier.get(hookKey(hook))));
  return [
    ...differing.map((hook): HookDifference => describe(hook, earlier.has(hookKey(hook)) ? 'changed' : 'new')),
    ...before.filter((hook) => !kept.has(hookKey(hook))).map((hook) => describe(hook, 'removed')),
  ];
}

function listAgentDifferences(before: Layers, after: Layers): HookDifference[] {
  return layerNames.flatMap((layer) => {
    const [earlier = {}, later = {}] = [before[layer]?.agents, after[layer]?.agents];
    return Object.entries({ ...earlier, ...later }).flatMap(([name, settings]): HookDifference[] => {
      if (JSON.stringify(earlier[name]) === JSON.stringify(later[name])) return [];
      const change = !earlier[name] ? 'new' : later[name] ? 'changed' : 'removed';
      return [{ name: `agents.${name}`, change, summary: listSettings(Object.entries(settings)).join('; ') }];
    });
  });
}

function listSettings(entries: [string, unknown][]): string[] {
  return entries.filter(([, value]) => value !== undefined).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
}

/** Sums a hook up in one line. Variables are named without their values, which may be secrets. */
function describe(hook: ConfiguredHook, change: HookDifference['change']): HookDifference {
  const filters = filtersOf(hook).map((key) => `${key}: ${listPatterns(hook, key).join(', ')}`);
  if (hook.branch) filters.push(`branch: ${hook.branch.patterns.join(', ')}`);
  if (hook.by) filters.push(`by: ${hook.by}`);
  const actions = actionsOf(hook).map((key) =>
    key === 'guard' || key === 'check' || isBuiltinScript(hook) ? 'built in' : `${key}: ${hook[key]?.trim()}`,
  );
  const options = listSettings([...dispatchActionKeys, 'with' as const].map((key) => [key, hook[key]]));
  const variables = hook.env ? [`with ${Object.keys(hook.env).join(', ')} set`] : [];
  return {
    name: hook.name,
    change,
    summary: [`on ${hook.on.join(', ')}`, ...filters, ...listTerms(hook), ...variables, ...actions, ...options].join(
      '; ',
    ),
  };
}

/** Whether it runs a built-in hook's own script, which is too long to show and is not the config's to approve. */
function isBuiltinScript({ name, run }: ConfiguredHook): boolean {
  return run?.includes('\n') === true && run === findBuiltin(builtins, name)?.settings.run;
}
