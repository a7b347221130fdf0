// A view looks only for the lines of findings that are open everywhere, since the resolved ones are too many. A review
// looks for those too, in its own commits.
import { query } from '../../store/store.ts';
import { selectFindings } from '../ledger/finding.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { addsFlaggedLine, createAnchorTest, parseAnchor, removesFlaggedLine } from './anchor.ts';
import { type Holdings, isHeld } from './holdings.ts';
import type { Lineage, Link } from './lineage.ts';
import type { CommitPatch } from './read-patches.ts';

/**
 * Links to these commits each resolved finding whose change one of them makes, if its fix was to take that line out.
 * Any other fix may have been squashed in with the change.
 */
export function findUnfixedCarriers(
  { ledger, lineage, holdings }: { ledger: Ledger; lineage: Lineage; holdings: Holdings },
  commits: readonly CommitPatch[],
): Link[] {
  const paths = JSON.stringify(commits.flatMap(({ files }) => [...files.keys()]));
  const inFiles = `state = 'resolved' AND file IN (SELECT value FROM json_each(?))`;
  const candidates = commits.map((commit) => ({ patch: commit.patch, makes: createAnchorTest(commit) }));
  return query((store) => selectFindings(store, ledger, inFiles, paths)).flatMap((finding) => {
    const anchor = parseAnchor(finding.anchor);
    const carrier = anchor && !isHeld(holdings, finding) && candidates.find(({ makes }) => makes(anchor));
    if (!carrier) return [];
    const isUnfixed = lineage
      .read(listFixCommits(ledger, finding.number))
      .some((fix) => removesFlaggedLine(fix, anchor) && !addsFlaggedLine(fix, anchor));
    return isUnfixed ? { patch: carrier.patch, source: finding.patch, finding: finding.number } : [];
  });
}

function listFixCommits({ clone }: Ledger, finding: number): string[] {
  const sql = `SELECT id FROM commit_patches WHERE clone = ? AND patch IN (
    SELECT value FROM resolutions JOIN fixes ON fixes.id = resolutions.fix, json_each(fixes.fix) WHERE finding = ?)`;
  return query((store) => store.all<{ id: string }>(sql, clone, finding)).map(({ id }) => id);
}
