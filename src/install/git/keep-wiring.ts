import { isInstalled } from '../../config/approvals.ts';
import type { Workspace } from '../../git/workspace.ts';
import { findRecordPath, readRecordIfCurrent } from './wiring-record.ts';

/** Wires git again if another tool has displaced us. Every event and command asks. Returns what to tell the person. */
export async function keepWiring(workspace: Workspace, isInShim = false): Promise<string[]> {
  // A dispatched agent has another home, and so may see other git settings.
  if (process.env.AGENTHOOKS_DISPATCH) return [];
  try {
    const path = findRecordPath(workspace);
    const record = path && readRecordIfCurrent(path);
    if (record) return record.problems;
    return path && isInstalled(workspace) ? (await import('./mend-wiring.ts')).mendWiring(workspace, isInShim) : [];
  } catch {
    // Nothing here may cost an event its hooks. `doctor` names the cause.
    return [];
  }
}
