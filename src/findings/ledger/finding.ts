import type { SQLInputValue } from 'node:sqlite';
import type { Store } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { type Severity, severities } from '../answer/severity.ts';
import type { Ledger } from './ledger.ts';

export type FindingStatus = 'open' | 'resolved' | 'dismissed';

export interface NewFinding {
  /** The key of the hook that found it. */
  hook: string;
  severity: Severity;
  title: string;
  file: string | null;
  line: number | null;
  detail: string;
  /** The change that it is about: a commit's patch, or what `uncommittedPatch` gives. */
  patch: string;
  /** An `Anchor` as JSON. */
  anchor: string | null;
  /** Where it was found. Seen from a branch, it is the commit that holds the change there. */
  commitId: string;
  subject: string;
  /** In seconds. */
  committedAt: number;
  branch: string;
  /** The key of the session that made the change, if one did. */
  session: string | null;
  /** The id of the review's job. */
  job: string;
}

export interface Finding extends NewFinding {
  /** `f-<number>` */
  id: string;
  number: number;
  /** In the store, `resolved` means on some branch. Seen from a branch, it means on that one. */
  state: FindingStatus;
  /** Why it was dismissed, or reopened. */
  reason: string | null;
  /** The key of the session that dismissed it, if it was no person. */
  dismissedBy: string | null;
  /** It has gone into a message, and goes into no other. */
  isSent: 0 | 1;
  createdAt: number;
}

/** Stands in for a patch where a review is of no commit. It is held by the branch that was checked out. */
export function uncommittedPatch(branch: string): string {
  return `branch:${branch}`;
}

export function insertFinding(store: Store, { clone }: Ledger, finding: NewFinding): Finding {
  const fields = { ...finding, clone, createdAt: Date.now() };
  const columns = Object.keys(fields);
  const sql = `INSERT INTO findings (${columns}) VALUES (${columns.map(() => '?')}) RETURNING 'f-' || number AS id, *`;
  return store.get<Finding>(sql, ...Object.values(fields)) as Finding;
}

/** Selects a ledger's findings, oldest first. `clause` is the SQL that follows WHERE. */
export function selectFindings(store: Store, { clone }: Ledger, clause: string, ...values: SQLInputValue[]): Finding[] {
  const sql = `SELECT 'f-' || number AS id, * FROM findings WHERE ${clause} AND clone = ?`;
  return store.all<Finding>(sql, ...values, clone).sort((a, b) => a.number - b.number);
}

export function requireFinding(store: Store, ledger: Ledger, id: string): Finding {
  const number = /^f-(\d{1,15})$/i.exec(id.trim())?.[1];
  if (!number) throw usageError(`expected a finding's id, such as f-1, and got ${JSON.stringify(id)}.`);
  const [finding] = selectFindings(store, ledger, 'number = ?', Number(number));
  if (!finding) throw new Error(`this clone has no finding f-${number}.`);
  return finding;
}

/** Resolves a finding on the branches that hold all of these patches. A dismissed one stays dismissed. */
export function recordFix(store: Store, { clone }: Ledger, finding: Finding, patches: readonly string[]): void {
  const resolve = `UPDATE findings SET state = 'resolved' WHERE number = ? AND state <> 'dismissed'`;
  if (!store.run(resolve, finding.number)) return;
  const sql = 'INSERT INTO fixes (clone, patch, fix) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET fix = fix RETURNING id';
  const fix = store.get<{ id: number }>(sql, clone, finding.patch, JSON.stringify(patches));
  store.run('INSERT OR IGNORE INTO resolutions VALUES (?, ?)', fix?.id ?? null, finding.number);
}

/** Dismisses a finding on every branch, or opens it again there. `by` is the key of the session that does it. */
export function setState(
  store: Store,
  number: number,
  state: 'open' | 'dismissed',
  reason?: string,
  by?: string,
): void {
  const isNews = Number(by !== undefined);
  const sql = 'UPDATE findings SET state = ?, reason = ?, dismissedBy = ?, isNews = ? WHERE number = ?';
  store.run(sql, state, reason ?? null, by ?? null, isNews, number);
  store.run('DELETE FROM resolutions WHERE finding = ?', number);
}

export function markSent(store: Store, findings: readonly Pick<Finding, 'number'>[], isSent = true): void {
  for (const { number } of findings)
    store.run('UPDATE findings SET isSent = ? WHERE number = ?', Number(isSent), number);
}

/** Records that a person has been told of these dismissals. */
export function markTold(store: Store, findings: readonly Finding[]): void {
  for (const { number } of findings) store.run('UPDATE findings SET isNews = 0 WHERE number = ?', number);
}

export function sortBySeverity(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => severities.indexOf(severity);
  return findings.toSorted((a, b) => rank(b) - rank(a) || a.number - b.number);
}
