// The ledger as one branch sees it: a finding is open there if the branch holds its change, and no fix of it.
import { query, type Store } from '../store/store.ts';
import { limit } from '../system/limits.ts';
import { type Commit, isAncestor, readAmends, readHistory, tipOfBranch } from './changes/history.ts';
import {
  collectHoldings,
  findCarriers,
  findOldHolders,
  type Holdings,
  isHeld,
  listLikelyCopies,
} from './changes/holdings.ts';
import { type Lineage, openLineage } from './changes/lineage.ts';
import { type Finding, selectFindings, sortBySeverity } from './ledger/finding.ts';
import type { Ledger, Tip } from './ledger/ledger.ts';

export interface BranchView {
  ledger: Ledger;
  tip: Tip;
  lineage: Lineage;
  /** Its latest commits, newest first, and any older ones that hold an open finding. */
  history: Commit[];
  holdings: Holdings;
  /** The most severe first, each on its commit in this branch. */
  open: Finding[];
}

interface Fix {
  id: number;
  /** The patch that had the defect. */
  patch: string;
  /** A JSON list of the patches that fix it together. */
  fix: string;
}

/** It runs git, so call it outside any transaction. */
export function viewBranch(ledger: Ledger, tip: Tip, lineage = openLineage(ledger)): BranchView {
  const depth = limit('branchDepth', 500);
  let history = readHistory(ledger, tip, depth);
  const copies = listLikelyCopies(ledger, lineage, history);
  const { revision: ref } = tipOfBranch(tip.branch);
  lineage.learnRewrites(copies.length > 0 && ref ? readAmends(ledger.directory, ref) : []);
  lineage.read(copies);
  let holdings = collectHoldings(lineage, history, tip);

  const unresolved = query((store) => selectFindings(store, ledger, `state = 'open'`));
  const elsewhere = unresolved.filter((finding) => !isHeld(holdings, finding));
  if (elsewhere.length > 0) {
    lineage.addLinks(findCarriers(ledger, lineage, history, elsewhere));
    const horizon = history[depth - 1]?.committedAt ?? -1;
    const old = elsewhere.filter(({ committedAt }) => committedAt <= horizon);
    history = [...new Map([...history, ...findOldHolders(ledger, tip, old)].map((each) => [each.id, each])).values()];
    holdings = collectHoldings(lineage, history, tip);
  }
  const unfixed = query((store) => listUnfixed(store, ledger, history, holdings));
  const open = [...unresolved, ...unfixed].filter((finding) => isHeld(holdings, finding));
  const placed = open.map((finding): Finding => ({ ...placeFinding(holdings, finding), state: 'open' }));
  return { ledger, tip, lineage, history, holdings, open: sortBySeverity(placed) };
}

/** A finding with the commit that holds it on a branch, if one does. */
export function placeFinding({ patches, carried }: Holdings, finding: Finding): Finding {
  const commit = patches.get(finding.patch) ?? carried.get(finding.number);
  return commit ? { ...finding, commitId: commit.id, subject: commit.subject } : finding;
}

/**
 * The resolved findings of which this branch has no fix. It starts from the fixes, of which one review makes a few, so
 * that the findings that are fixed here are never read.
 */
function listUnfixed(store: Store, ledger: Ledger, history: readonly Commit[], holdings: Holdings): Finding[] {
  const inList = 'IN (SELECT value FROM json_each(?))';
  const patches = JSON.stringify([...holdings.patches.keys()]);
  const carried = JSON.stringify([...holdings.carried.keys()]);
  const fixes = [
    ...store.all<Fix>(`SELECT * FROM fixes WHERE clone = ? AND patch ${inList}`, ledger.clone, patches),
    ...store.all<Fix>(`SELECT * FROM fixes WHERE id IN (SELECT fix FROM resolutions WHERE finding ${inList})`, carried),
  ];
  const { held = [], missing = [] } = Object.groupBy(fixes, (fix) =>
    holdsFix(history, holdings, fix) ? 'held' : 'missing',
  );
  if (missing.length === 0) return [];
  const resolvedBy = `(SELECT finding FROM resolutions WHERE fix ${inList})`;
  const ids = [missing, held].map((some) => JSON.stringify(some.map(({ id }) => id)));
  return selectFindings(store, ledger, `number IN ${resolvedBy} AND number NOT IN ${resolvedBy}`, ...ids);
}

function holdsFix(history: readonly Commit[], { patches, copies }: Holdings, { patch, fix }: Fix): boolean {
  const parts: string[] = JSON.parse(fix);
  if (!parts.every((part) => patches.has(part))) return false;
  // A patch that is applied again after its fix, as by reverting that fix, brings its defect back.
  const [again, first] = copies.get(patch) ?? [];
  return !(again && first && parts.every((part) => isAncestor(history, patches.get(part)?.id ?? '', again.id)));
}
