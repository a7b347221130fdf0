// Which patch each commit has, and which patches came from which. Both are learnt from git as they are needed, and kept.
import { isStoreError, query, type Store, transact } from '../../store/store.ts';
import { debugError } from '../../system/debug.ts';
import { type Ledger, touchLedger } from '../ledger/ledger.ts';
import type { Rewrite } from './history.ts';
import { type CommitPatch, isSumOf, readPatches } from './read-patches.ts';

/** `patch` carries the change of `source`. */
export interface Link {
  patch: string;
  source: string;
  /** The number of the one finding that it carries, or 0 for all. */
  finding: number;
}

/** It remembers what it learns, and so works where the state is read-only. */
export interface Lineage {
  /** The patches of those commits that have been read before, by id. */
  recall(ids: readonly string[]): Map<string, string>;
  /** Reads these commits from git, and keeps their patches. */
  read(ids: readonly string[]): CommitPatch[];
  /** Links the patches of these rewrites, and of those that `post-rewrite` has reported since the last call. */
  learnRewrites(rewrites: readonly Rewrite[]): void;
  addLinks(links: readonly Link[]): void;
  /** The links from these patches back, however many steps. */
  traceBack(patches: readonly string[]): Link[];
}

export function openLineage(ledger: Ledger): Lineage {
  const { clone, directory } = ledger;
  const patches = new Map<string, string>();
  const learnt: Link[] = [];
  const lineage: Lineage = {
    recall(ids) {
      const sql = 'SELECT id, patch FROM commit_patches WHERE clone = ? AND id IN (SELECT value FROM json_each(?))';
      const rows = query((store) => store.all<{ id: string; patch: string }>(sql, clone, JSON.stringify(ids)));
      for (const { id, patch } of rows) patches.set(id, patch);
      return new Map(ids.flatMap((id) => (patches.has(id) ? [[id, patches.get(id) ?? '']] : [])));
    },
    read(ids) {
      const known = lineage.recall(ids);
      const commits = readPatches(directory, ids).map((each) => ({ ...each, patch: known.get(each.id) ?? each.patch }));
      const added = commits.filter(({ id }) => !known.has(id));
      for (const { id, patch } of added) patches.set(id, patch);
      const sql = 'INSERT OR IGNORE INTO commit_patches VALUES (?, ?, ?, ?, ?)';
      keep(ledger, added, (store, { id, patch, authoredAt }) =>
        store.run(sql, clone, id, patch, authoredAt, Date.now()),
      );
      return commits;
    },
    learnRewrites(given) {
      const sql = 'SELECT id, old FROM commit_rewrites WHERE clone = ? AND NOT isLearnt ORDER BY at';
      const reported = query((store) => store.all<Rewrite>(sql, clone));
      linkRewrites(lineage, [...given, ...dropSkipped(directory, reported)]);
      const mark = 'UPDATE commit_rewrites SET isLearnt = 1 WHERE clone = ? AND id = ? AND old = ?';
      keep(ledger, reported, (store, { id, old }) => store.run(mark, clone, id, old));
    },
    addLinks(links) {
      learnt.push(...links);
      const sql = 'INSERT OR IGNORE INTO patch_links VALUES (?, ?, ?, ?)';
      keep(ledger, links, (store, { patch, source, finding }) => store.run(sql, clone, patch, source, finding));
    },
    traceBack(from) {
      const sql = 'SELECT * FROM patch_links WHERE clone = ? AND patch IN (SELECT value FROM json_each(?))';
      const seen = new Set<string>();
      let links: Link[] = [];
      for (let next = new Set(from); next.size > 0; ) {
        for (const patch of next) seen.add(patch);
        const stored = query((store) => store.all<Link>(sql, clone, JSON.stringify([...next])));
        const found = [...stored, ...learnt.filter(({ patch }) => next.has(patch))];
        links = links.concat(found);
        next = new Set(
          found.filter(({ source, finding }) => !finding && !seen.has(source)).map(({ source }) => source),
        );
      }
      return links;
    },
  };
  return lineage;
}

/** Git reports a commit that a rebase skipped, or found empty, as if it were squashed into the one before it. */
function dropSkipped(directory: string, rewrites: readonly Rewrite[]): Rewrite[] {
  return [...Map.groupBy(rewrites, ({ id }) => id)].flatMap(([id, group]) => {
    const [whole, ...pieces] = group.length > 1 ? readPatches(directory, [id, ...group.map(({ old }) => old)]) : [];
    if (whole?.id !== id) return group;
    const same = pieces.filter(({ patch }) => patch === whole.patch);
    const choices = [pieces, ...pieces.map((skipped) => pieces.filter((piece) => piece !== skipped))];
    const kept = same.length > 0 ? same : choices.find((some) => isSumOf(whole, some));
    return kept?.map((piece) => ({ id, old: piece.id })) ?? group;
  });
}

function linkRewrites(lineage: Lineage, rewrites: readonly Rewrite[]): void {
  const ids = rewrites.flatMap(({ id, old }) => [id, old]);
  const known = lineage.recall(ids);
  // Nothing is recorded about a commit that was never read, or about what came of it.
  const relevant = new Set(known.keys());
  for (let size = -1; size < relevant.size; ) {
    size = relevant.size;
    for (const { id, old } of rewrites) if (relevant.has(old)) relevant.add(id);
  }
  for (const { id, patch } of lineage.read([...relevant].filter((each) => !known.has(each)))) known.set(id, patch);
  const leadsTo = (from: string, to: string): boolean =>
    lineage.traceBack([from]).some(({ source, finding }) => source === to && !finding);
  for (const { id, old } of rewrites) {
    const [patch, source] = [known.get(id), known.get(old)];
    // An amend that undoes an amend gives the first patch again, which must not take on the second one's findings.
    if (patch && source && patch !== source && !leadsTo(patch, source) && !leadsTo(source, patch))
      lineage.addLinks([{ patch, source, finding: 0 }]);
  }
}

/** Stores what has been learnt, if the store can be written. If not, the next process learns it again. */
function keep<Item>(ledger: Ledger, items: readonly Item[], save: (store: Store, item: Item) => void): void {
  if (items.length === 0) return;
  try {
    transact((store) => {
      touchLedger(store, ledger);
      for (const item of items) save(store, item);
    });
  } catch (error) {
    if (!isStoreError(error)) throw error;
    debugError("storing a commit's patch", error);
  }
}
