// Findings and unreviewed commits, as commands and git hooks print them.
import { flattenText, formatTime, pluralize } from '../../system/text.ts';
import type { Finding } from '../ledger/finding.ts';
import type { UnreviewedCommit } from '../reviews/reviewed.ts';

/** A finding as `findings list --json` gives it. */
export function summarizeFinding({ id, state, severity, title, file, line, commitId }: Finding) {
  return { id, status: state, severity, title, file: file ?? undefined, line: line ?? undefined, commit: commitId };
}

/** A finding as `findings show --json` gives it. */
export function reportFinding(finding: Finding) {
  const { subject, detail, branch, job, createdAt, reason, dismissedBy } = finding;
  return {
    ...summarizeFinding(finding),
    ...{ subject, detail, hook: nameHook(finding.hook), branch, job, createdAt },
    ...{ reason: reason ?? undefined, dismissedBy: dismissedBy ?? undefined },
  };
}

/** Its id, severity, place and title. */
export function describeHeadline({ id, severity, file, line, title }: Finding): string {
  const place = file === null ? '' : ` ${flattenText(file, 300)}${line === null ? '' : `:${line}`}`;
  return `${id} (${severity})${place}: ${title}`;
}

export function describeCommit(id: string, subject: string): string {
  return `${id} "${flattenText(subject, 100)}"`;
}

/** One line. */
export function describeFinding(finding: Finding): string {
  const { commitId, subject } = finding;
  return `${describeHeadline(finding)}${commitId && `, in ${describeCommit(commitId.slice(0, 7), subject)}`}`;
}

export function describeInFull(finding: Finding): string[] {
  const { state, reason, dismissedBy, commitId, subject, hook, branch, job, createdAt, detail } = finding;
  return [
    describeHeadline(finding),
    `Status: ${state}${dismissedBy ? ` by ${dismissedBy}` : ''}${reason ? `: ${reason}` : ''}`,
    ...(commitId ? [`Commit: ${describeCommit(commitId, subject)}`] : []),
    `Found:  ${formatTime(createdAt)}, by the hook "${nameHook(hook)}" in ${job}${branch && `, on ${branch}`}`,
    ...(detail ? ['', detail] : []),
  ];
}

export function describeUnreviewed({ commit, hook, reason }: UnreviewedCommit): string {
  return `${describeCommit(commit.id.slice(0, 7), commit.subject)}: ${nameHook(hook)}: ${flattenText(reason, 200)}`;
}

export function reportUnreviewed({ commit, hook, reason }: UnreviewedCommit) {
  return { commit: commit.id, subject: commit.subject, hook: nameHook(hook), reason };
}

/** The paragraph about open findings, or nothing. */
export function listOpenFindings(findings: readonly Finding[], most?: number): string[] {
  const advice =
    '`agenthooks findings show <id>` has the details, and `agenthooks findings dismiss <id> --reason <text>` closes a wrong one.';
  return renderList(`${pluralize(findings.length, 'open finding')}:`, findings.map(describeFinding), advice, most);
}

export function listUnreviewedCommits(unreviewed: readonly UnreviewedCommit[], most?: number): string[] {
  const heading = `${pluralize(new Set(unreviewed.map(({ commit }) => commit.id)).size, 'unreviewed commit')}:`;
  return renderList(heading, unreviewed.map(describeUnreviewed), '`agenthooks review --retry` reviews them.', most);
}

export function listDismissals(findings: readonly Finding[]): string[] {
  const lines = findings.map(
    (finding) => `${describeHeadline(finding)}\n    ${finding.dismissedBy}: ${finding.reason}`,
  );
  const heading = `An agent dismissed ${pluralize(findings.length, 'finding')}:`;
  return renderList(heading, lines, '`agenthooks findings reopen <id>` undoes that.');
}

/** A hook's name, from its key. */
export function nameHook(key: string): string {
  return key.slice(key.indexOf(':') + 1);
}

function renderList(heading: string, lines: string[], advice: string, most = lines.length): string[] {
  const shown = [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more`] : [])];
  return lines.length === 0 ? [] : [heading, ...shown.map((line) => `  ${line}`), advice];
}
