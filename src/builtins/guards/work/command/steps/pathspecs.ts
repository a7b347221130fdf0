import { relative, resolve } from 'node:path';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { matchesGlob } from '../../../../../system/glob.ts';
import { readEntries } from '../forecast/entries.ts';
import type { Tree } from '../forecast/forecast.ts';
import { type GitCall, readGitCall } from '../git-call.ts';
import { toRealPath } from '../places.ts';
import { listsFiles } from '../triage.ts';

export type Matcher = (path: string) => boolean;

/** Matches paths from the root as git's pathspecs do. No pathspec, or one of which nothing is known, matches all. */
export function matchPathspecs(tree: Tree, git: GitCall, specs: readonly string[]): Matcher {
  const { root } = tree.workspace;
  if (git.has('--pathspec-from-file')) return () => true;
  const directory = toRealPath(git.directory ?? root);
  const [included, excluded]: [Matcher[], Matcher[]] = [[], []];
  for (const spec of specs) {
    const [, magic = '', text = ''] = /^(:\([^)]*\)|:[/!^]*:?)?(.*)$/s.exec(spec) ?? [];
    const fold = (name: string): string => (magic.includes('icase') ? name.toLowerCase() : name);
    const absolute = resolve(/top|\//.test(magic) ? root : directory, text);
    const pattern = fold(relative(root, absolute.startsWith(root) ? absolute : toRealPath(absolute)));
    const glob = magic.includes('glob') ? pattern.replaceAll('**/', '*') : pattern;
    const matches: Matcher = (path) =>
      pattern === '' ||
      `${fold(path)}/`.startsWith(`${pattern}/`) ||
      (/[*?[]/.test(glob) && matchesGlob(glob, fold(path)));
    if (/[!^]|exclude/.test(magic)) excluded.push(matches);
    else included.push(isKnown(spec) ? matches : matchListed(tree, git));
  }
  return (path) =>
    (included.length === 0 || included.some((matches) => matches(path))) && !excluded.some((matches) => matches(path));
}

/** What an unknown pathspec can be, where the script's one list of files is git's own. */
function matchListed(tree: Tree, git: GitCall): Matcher {
  const [step, ...others] = tree.forecast.played.filter(listsFiles);
  const lister = step?.program === 'git' && step !== git.step && others.length === 0 ? readGitCall(step) : undefined;
  if (!lister || (lister.subcommand === 'diff' && !lister.has('--name-only'))) return () => true;
  const options = lister.flags.filter(({ name }) => !/^(?:-z|--name-only|--relative)$/.test(name));
  const filter = options.map(({ name, value }) => (name === '--diff-filter' ? value : name)).join();
  const isInPaths = matchPathspecs(tree, lister, (lister.paths ?? []).every(isKnown) ? (lister.paths ?? []) : []);
  return (path) => {
    const entry = readEntries(tree).get(path);
    if (filter === 'U') return entry?.isConflicted === true;
    return /^(?:D|-d|--deleted)$/.test(filter) ? !entry?.disk : isInPaths(path);
  };
}
