// A ledger is one clone's findings, and its record of which commits have been reviewed.
import { existsSync } from 'node:fs';
import { findCloneId } from '../../config/clone-identity.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Store } from '../../store/store.ts';
import { hashedName } from '../../system/hash.ts';
import { limit } from '../../system/limits.ts';

export interface Ledger {
  /** Its key in the store, which stays when the clone moves. */
  clone: string;
  /** Where git runs for it: the git directory that all worktrees share, since any of those may be removed. */
  directory: string;
}

/** The end of a line of history. */
export interface Tip {
  /** A commit or a ref. One that names nothing has no history. */
  revision: string;
  /** Empty on a detached HEAD. */
  branch: string;
}

export function openLedger(workspace: Workspace): Ledger {
  const directory = workspace.commonDirectory;
  return { clone: findCloneId(workspace) ?? hashedName(directory), directory };
}

/** False for a folder without git, and for a clone that is gone. */
export function hasRepository({ directory }: Ledger): boolean {
  return existsSync(`${directory}/HEAD`);
}

/** Records that a ledger is in use. Every other row of it needs this one. */
export function touchLedger(store: Store, { clone, directory }: Ledger): void {
  const sql = 'INSERT INTO ledgers VALUES (?1, ?2, ?3, ?3) ON CONFLICT DO UPDATE SET directory = ?2, usedAt = ?3';
  store.run(sql, clone, directory, Date.now());
}

/** Whether any branch may have an open finding or an unreviewed commit, or a dismissal is still to be told. */
export function mayHaveNews(store: Store, { clone }: Ledger): boolean {
  const sql = `SELECT 1 FROM findings WHERE clone = ?1 AND state = 'open'
    UNION ALL SELECT 1 FROM findings WHERE clone = ?1 AND isNews
    UNION ALL SELECT 1 FROM fixes WHERE clone = ?1
    UNION ALL SELECT 1 FROM review_commits WHERE clone = ?1 AND NOT isReviewed
      AND job NOT IN (SELECT number FROM jobs WHERE settledAt IS NULL)`;
  return store.get(sql, clone) !== undefined;
}

export function listLedgers(store: Store): Ledger[] {
  return store.all<Ledger>('SELECT clone, directory FROM ledgers');
}

/** A value that changes when a finding, a fix or a review of the clone does. */
export function stampLedger(store: Store, { clone }: Ledger): unknown {
  const sql = `SELECT (SELECT group_concat(number) FROM findings WHERE state = 'open' AND clone = ?1) AS open,
    (SELECT count(*) || ' ' || max(id) FROM fixes WHERE clone = ?1) AS fixes,
    (SELECT count(*) FROM commit_rewrites WHERE clone = ?1 AND NOT isLearnt) AS rewrites,
    (SELECT group_concat(job || ' ' || (settledAt IS NULL)) FROM review_commits LEFT JOIN jobs ON number = job
      WHERE clone = ?1 AND NOT isReviewed) AS reviews`;
  return store.get(sql, clone);
}

/**
 * Records what git gave `post-rewrite`: on each line an old commit, and the one that replaces it. For a commit that the
 * rebase left out, git names the one before it, so only the commits that the rebase `made` count.
 */
export function recordRewrites(store: Store, ledger: Ledger, input: string, made: readonly string[]): void {
  touchLedger(store, ledger);
  const sql = 'INSERT OR IGNORE INTO commit_rewrites VALUES (?, ?, ?, 0, ?)';
  for (const [, old = '', id = ''] of input.matchAll(/^([\da-f]+) ([\da-f]+)/gm))
    if (made.includes(id)) store.run(sql, ledger.clone, id, old, Date.now());
}

/** The time before which a ledger's records may go. */
export function findRetentionCutoff(): number {
  return Date.now() - limit('ledgerRetentionMs', 90 * 86_400_000);
}

/** Deletes the ledgers of the clones that are gone, and have been unused for long enough not to have just moved. */
export function pruneLostLedgers(store: Store): void {
  for (const ledger of store.all<Ledger>('SELECT * FROM ledgers WHERE usedAt < ?', findRetentionCutoff()))
    if (!hasRepository(ledger)) store.run('DELETE FROM ledgers WHERE clone = ?', ledger.clone);
}
