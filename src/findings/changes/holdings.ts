// Which changes a branch holds, and in which of its commits.
import { query } from '../../store/store.ts';
import { type Finding, uncommittedPatch } from '../ledger/finding.ts';
import type { Ledger, Tip } from '../ledger/ledger.ts';
import { createAnchorTest, parseAnchor } from './anchor.ts';
import { type Commit, keepReachable } from './history.ts';
import type { Lineage, Link } from './lineage.ts';
import { readPatches } from './read-patches.ts';

export interface Holdings {
  /** The commits that have exactly this patch, newest first. */
  copies: Map<string, Commit[]>;
  /** Each patch that is held, as it was or rewritten. Work that was never committed has no commit. */
  patches: Map<string, Commit | undefined>;
  /** The findings whose own change is held, though the rest of their patch may not be. */
  carried: Map<number, Commit>;
}

/** More paths might not fit a command line. Without any, all files are read. */
const mostPaths = 200;

export function collectHoldings(lineage: Lineage, history: readonly Commit[], { branch }: Tip): Holdings {
  const known = lineage.recall(history.map(({ id }) => id));
  const copies = Map.groupBy(
    history.filter(({ id }) => known.has(id)),
    ({ id }) => known.get(id) ?? '',
  );
  const patches: Holdings['patches'] = new Map([...copies].map(([patch, [newest]]) => [patch, newest]));
  const carried: Holdings['carried'] = new Map();
  for (const { patch, source, finding } of lineage.traceBack([...copies.keys()])) {
    const commit = patches.get(patch);
    if (finding && commit) carried.set(finding, commit);
    else if (!patches.has(source)) patches.set(source, commit);
  }
  patches.set(uncommittedPatch(branch), undefined);
  return { copies, patches, carried };
}

export function isHeld({ patches, carried }: Holdings, { patch, number }: Finding): boolean {
  return patches.has(patch) || carried.has(number);
}

/** The commits that have not been read, and may be copies of one that has: rewriting keeps the author's date. */
export function listLikelyCopies({ clone }: Ledger, lineage: Lineage, history: readonly Commit[]): string[] {
  const known = lineage.recall(history.map(({ id }) => id));
  const unknown = history.filter(({ id }) => !known.has(id));
  const sql = `SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM commit_patches WHERE clone = ? AND authoredAt = value)`;
  const times = JSON.stringify(unknown.map(({ authoredAt }) => authoredAt));
  const seen = new Set(query((store) => store.all<{ value: number }>(sql, times, clone)).map(({ value }) => value));
  return unknown.filter(({ authoredAt }) => seen.has(authoredAt)).map(({ id }) => id);
}

/** Looks for the lines of these findings in the commits made since, and links each to the oldest that has them. */
export function findCarriers(
  ledger: Ledger,
  lineage: Lineage,
  history: readonly Commit[],
  findings: Finding[],
): Link[] {
  const sought = findings.flatMap((finding) => {
    const anchor = parseAnchor(finding.anchor);
    return anchor ? { ...finding, anchor } : [];
  });
  const since = sought.reduce((earliest, { committedAt }) => Math.min(earliest, committedAt), Number.POSITIVE_INFINITY);
  const later = history.filter(({ committedAt }) => committedAt >= since).map(({ id }) => id);
  const paths = [...new Set(sought.map(({ anchor }) => anchor.file))];
  // A name that is not UTF-8 cannot be given to git.
  const canName = paths.length <= mostPaths && !paths.some((path) => path.includes('\uFFFD'));
  const commits = readPatches(ledger.directory, later.reverse(), canName ? paths : [])
    .filter(({ files }) => files.size > 0)
    .map((commit) => ({ ...commit, makes: createAnchorTest(commit) }));
  const found = sought.flatMap(({ anchor, committedAt, patch, number }) => {
    const carrier = commits.find((commit) => commit.committedAt >= committedAt && commit.makes(anchor));
    return carrier ? { id: carrier.id, source: patch, finding: number } : [];
  });
  const patches = new Map(lineage.read([...new Set(found.map(({ id }) => id))]).map(({ id, patch }) => [id, patch]));
  return found.map(({ id, ...link }) => ({ ...link, patch: patches.get(id) ?? id }));
}

/** The commits in all of a tip's history that are known to hold these findings. */
export function findOldHolders(ledger: Ledger, { revision }: Tip, findings: readonly Finding[]): Commit[] {
  const sql = `WITH RECURSIVE later (patch) AS (
      SELECT value FROM json_each(?2)
      UNION SELECT patch_links.patch FROM later JOIN patch_links ON clone = ?1 AND source = later.patch
    ) SELECT id FROM later JOIN commit_patches ON clone = ?1 AND commit_patches.patch = later.patch`;
  const patches = JSON.stringify(findings.map(({ patch }) => patch));
  const ids = query((store) => store.all<{ id: string }>(sql, ledger.clone, patches)).map(({ id }) => id);
  return keepReachable(ledger, ids, [revision]);
}
