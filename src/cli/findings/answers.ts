// Carries out a request about findings, for the `findings` commands and the MCP tools alike.
import type { Finding } from '../../findings/ledger/finding.ts';
import { type Dismissal, dismissFinding, listFindings, readFinding, reopenFinding } from '../../findings/manage.ts';
import { describeFinding, describeInFull, reportFinding, summarizeFinding } from '../../findings/text/describe.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listWaitingFindings, recheckMessages } from '../../relay/finding-messages.ts';
import { transact } from '../../store/store.ts';

export interface FindingsAnswer {
  lines: string[];
  fields: Record<string, unknown>;
}

export function answerList(workspace: Workspace, all = false): FindingsAnswer {
  const findings = listFindings(workspace, all);
  const lines = findings.map((finding) => `${all ? finding.state.padEnd(10) : ''}${describeFinding(finding)}`);
  const none = all ? 'This clone has no findings.' : 'No finding is open on this branch.';
  return { lines: lines.length > 0 ? lines : [none], fields: { findings: findings.map(summarizeFinding) } };
}

export function answerShow(workspace: Workspace, id: string): FindingsAnswer {
  const finding = readFinding(workspace, id);
  return { lines: describeInFull(finding), fields: reportFinding(finding) };
}

export function answerDismiss(workspace: Workspace, id: string, dismissal: Dismissal): FindingsAnswer {
  const finding = dismissFinding(workspace, id, dismissal);
  recheckMessages(
    transact(listWaitingFindings).filter(({ result }) => result?.findings?.numbers.includes(finding.number)),
  );
  return reportChange('Dismissed', finding);
}

export function answerReopen(workspace: Workspace, id: string, reason?: string): FindingsAnswer {
  return reportChange('Reopened', reopenFinding(workspace, id, reason));
}

function reportChange(deed: string, finding: Finding): FindingsAnswer {
  return { lines: [`${deed} ${describeFinding(finding)}`], fields: reportFinding(finding) };
}
