// We take over core.hooksPath, and so move nobody's hook. The setting is in a file that the end of the repository's
// config includes: that outranks what husky writes with `git config`, and leaves its value there for us to chain to.
import { join, resolve } from 'node:path';
import { splitOnNul, tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';

/** These are relative to the git directory that all worktrees share. */
export const shimsFolder = 'agenthooks/hooks';
export const chainedPathFile = 'agenthooks/chained-hooks-path';
const includedFile = 'agenthooks/config';
const inPlaceFile = 'agenthooks/config-in-place';

const includeLine = `\tpath = ${includedFile}\n`;
const includeSection = `[include]\n${includeLine}`;

export function addInclude(config: string): string {
  const position = config.indexOf(includeLine);
  if (position >= 0 && !/^\s*(hookspath\s*=|\[include)/im.test(config.slice(position))) return config;
  const rest = removeInclude(config);
  return `${rest}${rest === '' || rest.endsWith('\n') ? '' : '\n'}${includeSection}`;
}

export function removeInclude(config: string): string {
  // `git config --add include.path` may have put another line in our section.
  return config.replace(new RegExp(`${RegExp.escape(includeSection)}(?=\\s*(\\[|$))`), '').replace(includeLine, '');
}

/**
 * Linked worktrees need an absolute path. It applies only while the repository is where it was installed, so that
 * after a move or a copy the relative one takes over, and no hook goes silent.
 */
export function renderIncludedFiles({ commonDirectory, mainRoot }: Workspace): Record<string, string> {
  const setPath = (directory: string): string => `[core]\n\thooksPath = ${quote(join(directory, shimsFolder))}\n`;
  const pattern = commonDirectory.replaceAll(/[\\*?[]/g, '\\$&');
  const inPlace = [pattern, `${pattern}/`].map(
    (directory) => `[includeIf ${quote(`gitdir:${directory}`)}]\n\tpath = ../${inPlaceFile}\n`,
  );
  const fallback = commonDirectory === join(mainRoot, '.git') ? setPath('.git') : '';
  return { [includedFile]: fallback + inPlace.join(''), [inPlaceFile]: setPath(commonDirectory) };
}

/** Where git would look for hooks without us. */
export function findChainedDirectory({ root, commonDirectory }: Workspace): string {
  const values = splitOnNul(
    tryGit(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'], { cwd: root }).stdout,
  );
  return resolve(
    root,
    values.findLast((value) => !value.endsWith(`/${shimsFolder}`)) || join(commonDirectory, 'hooks'),
  );
}

/** `git config --worktree` outranks the repository's config, and so our setting. */
export function isOverriddenInWorktree({ root }: Workspace): boolean {
  return tryGit(['config', '--show-scope', 'core.hooksPath'], { cwd: root }).stdout.toString().startsWith('worktree');
}

function quote(value: string): string {
  return `"${value.replaceAll(/["\\]/g, '\\$&')}"`;
}
