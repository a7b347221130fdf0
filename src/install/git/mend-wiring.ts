import { basename, dirname } from 'node:path';
import { isInstalled } from '../../config/approvals.ts';
import { readCloneId } from '../../config/clone-identity.ts';
import { type Workspace, workspaceAt } from '../../git/workspace.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { debug, debugError } from '../../system/debug.ts';
import { describeError } from '../../system/errors.ts';
import { claimIdentity } from '../clone/claim-identity.ts';
import { listRegisteredClones } from '../launcher/launcher.ts';
import { planGitWiring, type WiringPlan } from './plan-wiring.ts';
import { findRecordPath, writeRecord } from './wiring-record.ts';

/** Wires git for the approved hooks, as `install` would. Returns what the person should be told. */
export function mendWiring(workspace: Workspace, isInShim = false): string[] {
  const plan = planForApproved(workspace);
  const { changes, unwired, movesShims, notes, problems } = plan;
  // The shim that is running has yet to call the other hooks, and would not find them.
  if (movesShims && isInShim) {
    debug('wiring: the shims must move to another directory, which waits for a call from outside them');
    return problems;
  }
  const lapse = `Git's hooks were changed, and ours were not running on ${unwired.join(', ')}.`;
  try {
    for (const { apply } of changes) apply();
  } catch (error) {
    debugError('mending the git wiring', error);
    return unwired.length > 0 ? [`${lapse} Run \`agenthooks install\`: ${describeError(error)}`] : [];
  }
  debug(`wiring: ${changes.length > 0 ? `mended ${changes.map(({ path }) => path).join(', ')}` : 'nothing to mend'}`);
  try {
    claimIdentity(workspace);
    recordWiring(workspace, changes.length === 0 ? plan : undefined);
  } catch (error) {
    // The state is read-only in an agent's sandbox. The next call from outside it catches up.
    debugError('recording the git wiring', error);
  }
  return [...(unwired.length > 0 ? [`${lapse} They are wired again.`] : []), ...notes, ...problems];
}

export function mendEveryClone(): void {
  for (const directory of listRegisteredClones().filter(readCloneId)) {
    const workspace = workspaceAt(basename(directory) === '.git' ? dirname(directory) : directory, directory);
    if (isInstalled(workspace)) mendWiring(workspace);
  }
}

/**
 * Records the wiring if it is whole, which spares later calls the look at git's hooks and settings until those change.
 */
export function recordWiring(workspace: Workspace, currentPlan?: WiringPlan): void {
  const path = findRecordPath(workspace);
  if (!path) return;
  const { changes, watched, problems } = currentPlan ?? planForApproved(workspace);
  if (changes.length === 0 && watched.length > 0) writeRecord(path, watched, problems);
}

function planForApproved(workspace: Workspace): WiringPlan {
  return planGitWiring(workspace, loadConfigInForce(workspace), true);
}
