import { relative, resolve } from 'node:path';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { matchesGlob } from '../../../../../system/glob.ts';
import type { Tree } from '../forecast/forecast.ts';
import type { GitCall } from '../git-call.ts';
import { toRealPath } from '../places.ts';

export type Matcher = (path: string) => boolean;

/** Matches paths from the root as git's pathspecs do. No pathspec, or one that cannot be worked out, matches all. */
export function matchPathspecs({ workspace: { root } }: Tree, git: GitCall, specs: readonly string[]): Matcher {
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
    else included.push(isKnown(spec) ? matches : () => true);
  }
  return (path) =>
    (included.length === 0 || included.some((matches) => matches(path))) && !excluded.some((matches) => matches(path));
}
