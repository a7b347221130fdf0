import { isInstalled } from '../../config/approvals.ts';
import type { Workspace } from '../../git/workspace.ts';
import { debug, debugError } from '../../system/debug.ts';
import { findRecordPath, readRecordIfCurrent } from './wiring-record.ts';

/**
 * Wires git again if another tool has displaced us. Every event and command calls it. Returns what to tell the person.
 */
export async function keepWiring(workspace: Workspace, isInShim = false): Promise<string[]> {
  // Leave the wiring alone in a dispatched agent, which has another home, and so may see other git settings.
  if (process.env.AGENTHOOKS_DISPATCH) return [];
  try {
    const path = findRecordPath(workspace);
    const record = path && readRecordIfCurrent(path);
    if (record) return record.problems;
    if (!path || !isInstalled(workspace)) return [];
    debug("wiring: git's hooks or settings differ from the record, or there is none");
    const { mendWiring } = await import('./mend-wiring.ts');
    return mendWiring(workspace, isInShim);
  } catch (error) {
    // Nothing here may cost an event its hooks. `doctor` names the cause.
    debugError('checking the git wiring', error);
    return [];
  }
}
