// The refs and stashes of a clone, in the forecast.
import { isKnown } from '../../../../../shell/programs/words.ts';
import { askGit, listFromGit, noteRemoved, openClone, type Stash, type Tip, type Tree } from './forecast.ts';

export const emptyTip: Tip = { ids: [], commits: [] };

export function readRefs(tree: Tree): Map<string, Tip> {
  const clone = openClone(tree);
  clone.refs ??= new Map(
    listFromGit(tree, ['for-each-ref', '--format=%(refname) %(objectname) %(symref)']).flatMap((line) => {
      const [name = '', id = '', target] = line.split(' ');
      return target ? [] : [[name, { ids: [id], commits: [] }]];
    }),
  );
  return clone.refs;
}

/** The ref that HEAD points to. A detached HEAD is a ref of its own. */
export function readHead(tree: Tree): string {
  tree.head ??= askGit(tree, ['symbolic-ref', '-q', 'HEAD'])?.trim();
  if (tree.head) return tree.head;
  tree.head = detachedHead(tree);
  readRefs(tree).set(tree.head, resolveReal(tree, 'HEAD') ?? emptyTip);
  return tree.head;
}

export function detachedHead({ workspace }: Tree): string {
  return `the detached HEAD of ${workspace.root}`;
}

/** What a revision would mean at this point of the script. Undefined if it is none, or cannot be worked out. */
export function resolveTip(tree: Tree, revision: string): Tip | undefined {
  if (!isKnown(revision)) return undefined;
  const [, name = '', suffix = ''] = /^(.*?)((?:~\d*|\^(?!\d))*)$/s.exec(revision) ?? [];
  const refs = readRefs(tree);
  const names = /^(?:HEAD|@)$/.test(name) ? [readHead(tree)] : [name, `refs/tags/${name}`, `refs/heads/${name}`];
  const tip = names.map((each) => refs.get(each)).find(Boolean);
  if (!tip) return resolveReal(tree, revision === '-' ? '@{-1}' : revision);
  const back = [...suffix.matchAll(/[~^](\d*)/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0);
  const left = tip.commits.length - back;
  return left < 0 ? resolveReal(tree, `${tip.ids[0]}~${-left}`) : { ...tip, commits: tip.commits.slice(0, left) };
}

/** Points a ref elsewhere, or deletes it, and notes what it held. */
export function moveRef(tree: Tree, ref: string, tip: Tip | undefined): void {
  const refs = readRefs(tree);
  const { ids, commits } = refs.get(ref) ?? emptyTip;
  openClone(tree).dropped.push(...ids.filter((id) => !tip?.ids.includes(id)).map((id) => ({ id, ref })));
  noteRemoved(tree.forecast, commits.flat(), 'discard');
  if (tip) refs.set(ref, tip);
  else refs.delete(ref);
}

/** Newest first. */
export function readStashes(tree: Tree): Stash[] {
  const clone = openClone(tree);
  clone.stashes ??= listFromGit(tree, ['log', '-g', '--format=%H %gd (%gs)', 'refs/stash', '--']).map((line) => ({
    id: line.slice(0, line.indexOf(' ')),
    title: line.slice(line.indexOf(' ') + 1).replace(/^refs\//, ''),
    entries: [],
  }));
  return clone.stashes;
}

function resolveReal(tree: Tree, revision: string): Tip | undefined {
  const id = askGit(tree, ['rev-parse', '-q', '--verify', `${revision}^{commit}`])?.trim();
  return id ? { ids: [id], commits: [] } : undefined;
}
