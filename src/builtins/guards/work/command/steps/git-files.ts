// Plays the git commands that change the index and the worktree.
import { join, relative } from 'node:path';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { unquoteGitPath } from '../../../../../system/text.ts';
import { committed, listEntries, replace, replaceable } from '../forecast/entries.ts';
import { askGit, type Entry, type Tree, type Version } from '../forecast/forecast.ts';
import { reachFiles } from '../forecast/reach-files.ts';
import { resolveTip } from '../forecast/refs.ts';
import type { GitCall } from '../git-call.ts';
import { toRealPath } from '../places.ts';
import { type Matcher, matchPathspecs } from './pathspecs.ts';
import { removeCopies, removeReached } from './play-files.ts';

interface Overwrite {
  /** A revision; the index if there is none. */
  source?: string;
  places: readonly ('index' | 'disk')[];
  matches?: Matcher;
  /** A file that the source lacks is left alone. */
  isOverlay?: boolean;
}

/** Writes files from a commit or the index, as `checkout`, `restore` and `reset` do. */
export function overwrite(tree: Tree, { source, places, matches, isOverlay }: Overwrite): void {
  const entries = listEntries(tree, matches);
  const versions = source ? readVersions(tree, source, entries) : entries.map(({ index }) => index);
  for (const [at, entry] of entries.entries()) {
    const version = versions[at];
    if (!version && (isOverlay || !entry.index)) continue;
    for (const place of places) replace(tree, entry, { [place]: version });
  }
}

export function resetHard(tree: Tree, source = 'HEAD'): void {
  overwrite(tree, { source, places: ['index', 'disk'] });
}

/** `reset --merge`, which is also how a merge is aborted. It keeps unstaged changes, or else refuses and returns false. */
export function resetMerge(tree: Tree): boolean {
  const staged = listEntries(tree).filter(({ head, index }) => index !== head);
  if (staged.some(({ index, disk, isConflicted }) => index && disk && disk !== index && !isConflicted)) return false;
  for (const entry of staged) if (entry.index) replace(tree, entry, { index: entry.head, disk: entry.head });
  return true;
}

export function playRestore(tree: Tree, git: GitCall): void {
  const isStaged = git.has('-S --staged');
  if (git.operands.length === 0 && !git.has('-p --patch --pathspec-from-file')) return;
  overwrite(tree, {
    source: git.values('-s --source')[0] ?? (isStaged ? 'HEAD' : undefined),
    places: isStaged ? (git.has('-W --worktree') ? ['index', 'disk'] : ['index']) : ['disk'],
    matches: matchPathspecs(tree, git, git.operands),
    isOverlay: git.has('--overlay'),
  });
}

export function playCheckoutIndex(tree: Tree, git: GitCall): void {
  const specs = git.has('-a --all --stdin') ? ['.'] : git.operands;
  if (git.has('-f --force') && !git.has('--prefix --temp') && specs.length > 0)
    overwrite(tree, { places: ['disk'], matches: matchPathspecs(tree, git, specs) });
}

export function playReadTree(tree: Tree, git: GitCall): void {
  if (git.has('--reset') && !git.has('-n --dry-run'))
    overwrite(tree, { source: git.operands[0] ?? 'HEAD', places: git.has('-u') ? ['index', 'disk'] : ['index'] });
}

/** Without `-f`, git refuses to lose anything. */
export function playRemove(tree: Tree, git: GitCall): void {
  if (!git.has('-f --force') || git.has('-n --dry-run')) return;
  const next = git.has('--cached') ? { index: undefined } : { index: undefined, disk: undefined };
  for (const entry of listEntries(tree, matchPathspecs(tree, git, git.operands)))
    if (entry.index) replace(tree, entry, next);
}

/** A staged version that this replaces was on its way out, so it is no loss. */
export function playAdd(tree: Tree, git: GitCall): void {
  const { has, operands } = git;
  if (has('-n --dry-run -p --patch -i -N --intent-to-add') || !operands.every(isKnown)) return;
  if (operands.length === 0 && !has('-A --all -u --update')) return;
  for (const entry of listEntries(tree, matchPathspecs(tree, git, operands)))
    if (entry.index || !(has('-u --update') || entry.isIgnored)) entry.index = entry.disk;
}

/** Git's own dry run says which paths would go, unless they are just those that `git status` calls untracked. */
export function playClean(tree: Tree, git: GitCall): void {
  const { has, args, operands, directory = '' } = git;
  const settings = git.globals.values('-c').flatMap((setting) => ['-c', setting]);
  const needsForce = (): boolean => askGit(tree, [...settings, 'config', '--bool', 'clean.requireForce']) !== 'false\n';
  if (has('-n --dry-run') || (!has('-f --force -i --interactive') && needsForce())) return;
  const forces = git.flags.filter(({ name }) => name === '-f' || name.startsWith('--f')).map(() => '-f');
  const options = [
    ...forces,
    ...['-d', '-x', '-X'].filter(has),
    ...git.values('-e --exclude').map((each) => `-e${each}`),
  ];
  const specs = args.every(isKnown) ? operands : ['.'];
  if (options.join() === '-f,-d') {
    const matches = matchPathspecs(tree, git, specs.length > 0 ? specs : ['.']);
    for (const entry of listEntries(tree, matches))
      if (!entry.index && !entry.isIgnored) replace(tree, entry, { disk: undefined });
    removeCopies(tree.forecast, toRealPath(directory), 'discard');
    return;
  }
  const output = askGit(tree, ['clean', '-n', ...options, '--', ...specs], undefined, directory) ?? '';
  const base = relative(tree.workspace.root, toRealPath(directory));
  const paths = [...output.matchAll(/^Would remove (.+)/gm)].map(([, name = '']) =>
    join(base, unquoteGitPath(name), '.'),
  );
  if (paths.length > 0) {
    const { files, repositories } = reachFiles(tree, paths);
    const untracked = files.filter((file) => file.tree !== tree || !file.entry.index);
    removeReached(tree.forecast, { files: untracked, repositories }, 'discard');
  }
  if (has('-X') || !tree.entries) return;
  // The dry run cannot know of the files that the script has copied or unstaged by now.
  removeCopies(tree.forecast, toRealPath(directory), 'discard');
  for (const entry of listEntries(tree, matchPathspecs(tree, git, specs.length > 0 ? specs : ['.'])))
    if (!entry.index && entry.disk?.of?.file.hasUnstaged !== undefined) replace(tree, entry, { disk: undefined });
}

/** What a revision holds at each of these paths. One that cannot be worked out is taken to hold what HEAD does. */
function readVersions(tree: Tree, revision: string, entries: readonly Entry[]): (Version | undefined)[] {
  if (revision === 'HEAD' || entries.length === 0) return entries.map(({ head }) => head);
  const id = resolveTip(tree, revision)?.ids[0];
  if (!id) return entries.map(({ head }) => (head?.of ? replaceable : head));
  const input = entries.map(({ path }) => `${id}:${path.replaceAll('\n', ' ')}\n`).join('');
  const blobs = askGit(tree, ['cat-file', '--batch-check=%(objectname)'], input)?.split('\n') ?? [];
  return entries.map(({ head, index }, at) => {
    if (blobs[at]?.endsWith(' missing')) return undefined;
    return index?.id !== undefined && index.id === blobs[at] ? index : head === committed ? committed : replaceable;
  });
}
