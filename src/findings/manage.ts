// What the `findings` commands and the MCP tools do with the ledger.
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import type { Workspace } from '../git/workspace.ts';
import { query, transact } from '../store/store.ts';
import { usageError } from '../system/errors.ts';
import { flattenText } from '../system/text.ts';
import { readHeadTip } from './changes/history.ts';
import { type Finding, requireFinding, selectFindings, setState } from './ledger/finding.ts';
import { openLedger } from './ledger/ledger.ts';
import { type BranchView, placeFinding, viewBranch } from './view-branch.ts';

export interface Dismissal {
  reason?: string;
  /** The key of the agent's session. Absent for a person. */
  session?: string;
}

export function viewHead(workspace: Workspace): BranchView {
  return viewBranch(openLedger(workspace), readHeadTip(workspace));
}

/** The findings that are open on the worktree's branch or, with `all`, every one of the clone. */
export function listFindings(workspace: Workspace, all = false): Finding[] {
  const view = viewHead(workspace);
  if (!all) return view.open;
  const open = new Map(view.open.map((finding) => [finding.number, finding]));
  return query((store) => selectFindings(store, view.ledger, 'true')).map(
    (finding) => open.get(finding.number) ?? placeFinding(view.holdings, finding),
  );
}

export function readFinding(workspace: Workspace, id: string): Finding {
  const finding = query((store) => requireFinding(store, openLedger(workspace), id));
  const { open, holdings } = viewHead(workspace);
  return open.find(({ number }) => number === finding.number) ?? placeFinding(holdings, finding);
}

export function dismissFinding(workspace: Workspace, id: string, { reason, session }: Dismissal): Finding {
  const text = cleanReason(workspace, reason);
  if (session !== undefined && text === undefined)
    throw usageError('an agent may dismiss a finding only with a reason, which the person is shown.');
  const ledger = openLedger(workspace);
  transact((store) => setState(store, requireFinding(store, ledger, id).number, 'dismissed', text, session));
  return readFinding(workspace, id);
}

export function reopenFinding(workspace: Workspace, id: string, reason?: string): Finding {
  const text = cleanReason(workspace, reason);
  transact((store) => setState(store, requireFinding(store, openLedger(workspace), id).number, 'open', text));
  return readFinding(workspace, id);
}

function cleanReason({ root }: Workspace, reason = ''): string | undefined {
  return flattenText(openSecretsAround(root).mask(reason), 1000) || undefined;
}
