import { git, inGitDirectory } from '../git/run-git.ts';
import type { Workspace } from '../git/workspace.ts';
import { query, transact } from '../store/store.ts';
import { limit } from '../system/limits.ts';
import { readHeadTip, tipOfBranch } from './changes/history.ts';
import { findRetentionCutoff, hasRepository, type Ledger, openLedger } from './ledger/ledger.ts';
import { viewBranch } from './view-branch.ts';

/**
 * Once a day, deletes a clone's old records, but for the findings that are open on one of its branches. That takes git,
 * so a review's worker does it when it is done.
 */
export function pruneLedger(workspace: Workspace): void {
  const ledger = openLedger(workspace);
  const { clone } = ledger;
  const claim = 'UPDATE ledgers SET prunedAt = ?1 WHERE clone = ?2 AND abs(?1 - prunedAt) >= ?3';
  if (!transact((store) => store.run(claim, Date.now(), clone, limit('pruneIntervalMs', 86_400_000)))) return;
  const cutoff = findRetentionCutoff();
  const hasOld = query((store) => store.get('SELECT 1 FROM findings WHERE clone = ? AND createdAt < ?', clone, cutoff));
  const tips = hasOld ? [readHeadTip(workspace), ...listBranches(ledger).map(tipOfBranch)] : [];
  const open = tips.flatMap((tip) => viewBranch(ledger, tip).open.map(({ number }) => number));
  transact((store) => {
    const findings =
      'DELETE FROM findings WHERE clone = ? AND createdAt < ? AND number NOT IN (SELECT value FROM json_each(?))';
    store.run(findings, clone, cutoff, JSON.stringify(open));
    store.run('DELETE FROM fixes WHERE clone = ? AND id NOT IN (SELECT fix FROM resolutions)', clone);
    for (const table of ['review_commits', 'review_runs', 'commit_rewrites'])
      store.run(`DELETE FROM ${table} WHERE clone = ? AND at < ?`, clone, cutoff);
    // The findings that stay need their patches and fixes, and all that those have become.
    const needed = `WITH RECURSIVE needed (patch) AS (
      SELECT patch FROM findings WHERE clone = ?1
      UNION SELECT value FROM fixes, json_each(fix) WHERE clone = ?1
      UNION SELECT patch_links.patch FROM needed JOIN patch_links ON clone = ?1 AND source = needed.patch)`;
    store.run(
      `${needed} DELETE FROM commit_patches WHERE clone = ?1 AND at < ?2 AND patch NOT IN needed`,
      clone,
      cutoff,
    );
    const links =
      'DELETE FROM patch_links WHERE clone = ?1 AND patch NOT IN (SELECT patch FROM commit_patches WHERE clone = ?1)';
    store.run(links, clone);
  });
}

function listBranches(ledger: Ledger): string[] {
  if (!hasRepository(ledger)) return [];
  const names = git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'], inGitDirectory(ledger.directory));
  return names.toString().split('\n').filter(Boolean);
}
