// Where someone has set core.hooksPath, their directory may be tracked, shared or generated, so it is not written to.
// Our shims get a directory of their own, and call their hooks. The setting for that is in a file which the end of the
// repository's config includes: that outranks what husky writes with `git config`, and leaves its value in place.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { homeDirectory, userConfigDirectory } from '../../system/paths.ts';
import { quoteForGitConfig, unescapeGitConfig } from '../../system/text.ts';

/** These are relative to the git directory that all worktrees share. */
export const ownHooksFolder = 'agenthooks/hooks';
export const includedFile = 'agenthooks/config';
export const relativePathFile = 'agenthooks/config-relative';
export const placesFolder = 'agenthooks/places';

// Git stops at an include that it may not read, and every Linux host has a /root that its user cannot enter. So a
// container's path under /root is reached by way of this directory, which the host lacks.
const gateDirectory = '/var/lib/agenthooks';

const includeLine = `\tpath = ${includedFile}\n`;
const includeSection = `[include]\n${includeLine}`;

export interface HooksPathSettings {
  /** The value that would apply without us. */
  theirs: string | undefined;
  /** A value from `git config --worktree`, which outranks the repository's config and so our setting. */
  inWorktree: string | undefined;
  /** The config files in which either could change. */
  files: string[];
}

/**
 * Reads core.hooksPath from git's config files. A value from the environment does not count: Gemini's shell has one,
 * and so has any hook under `git -c`.
 */
export function readHooksPath({ root, gitDirectory = root, commonDirectory }: Workspace): HooksPathSettings {
  const args = ['config', '-z', '--show-scope', '--type=path', '--get-all', 'core.hooksPath'];
  const { ok, stdout, stderr } = tryGit(args, { cwd: root });
  if (!ok && stderr) throw new Error(stderr);
  const settings = [...stdout.toString().matchAll(/([^\0]+)\0([^\0]*)\0/g)];
  const findLast = (...scopes: string[]): string | undefined =>
    settings.findLast(([, scope = '', value]) => scopes.includes(scope) && !value?.endsWith(`/${ownHooksFolder}`))?.[2];
  const global = [join(homeDirectory(), '.gitconfig'), join(userConfigDirectory(), '..', 'git', 'config')];
  return {
    // Apple's git has a config file of its own, whose scope it calls unknown.
    theirs: findLast('unknown', 'system', 'global', 'local') || undefined,
    inWorktree: findLast('worktree'),
    files: [join(commonDirectory, 'config'), join(gitDirectory, 'config.worktree'), ...global],
  };
}

/** Where git would look for hooks without us. */
export function findTheirDirectory(workspace: Workspace, { theirs } = readHooksPath(workspace)): string {
  return resolve(workspace.root, theirs ?? join(workspace.commonDirectory, 'hooks'));
}

/** Adds our include to a git config, or moves it to the end if a later line could override it. */
export function addInclude(config: string): string {
  const position = config.indexOf(includeLine);
  if (position >= 0 && !/^\s*(hookspath\s*=|\[include)/im.test(config.slice(position))) return config;
  return removeInclude(config) + includeSection;
}

export function removeInclude(config: string): string {
  // Keep the section's heading if `git config --add include.path` has put another line under it.
  return config.replace(new RegExp(`${RegExp.escape(includeSection)}(?=\\s*(\\[|$))`), '').replace(includeLine, '');
}

/**
 * The included files, by their paths from the git directory. Our setting must never name a directory that is not there,
 * because git would then run nobody's hooks, in silence.
 *
 * - Linked worktrees need an absolute path. It is set in a file that is itself included by its absolute path, once for
 *   each place that the clone is seen at. Git passes over an include that is missing, so elsewhere their value applies.
 * - Until there is a linked worktree, a relative path serves wherever the clone goes. It does not for the hooks
 *   that receive a push, which run in the git directory.
 */
export function renderIncludedFiles(
  { commonDirectory, mainRoot }: Workspace,
  takesPushes: boolean,
): Record<string, string> {
  const setPath = (directory: string): string =>
    `[core]\n\thooksPath = ${quoteForGitConfig(join(directory, ownHooksFolder))}\n`;
  const place = join(placesFolder, hashedName(commonDirectory));
  const isBehindGate = commonDirectory.startsWith('/root/') && process.getuid?.() === 0;
  const own = (isBehindGate ? `${gateDirectory}/../../..` : '') + join(commonDirectory, place);
  const known = [...(readTextIfPresent(join(commonDirectory, includedFile)) ?? '').matchAll(/^\tpath = "(.*)"$/gm)].map(
    ([, path = '']) => unescapeGitConfig(path),
  );
  // Ours must be the last place that exists, since the last one wins. In a copy, the original's exists too.
  const places = known.findLast(existsSync) === own ? known : [...known.filter((path) => path !== own), own];
  const isAlone = commonDirectory === join(mainRoot, '.git') && !existsSync(join(commonDirectory, 'worktrees'));
  return {
    ...(isBehindGate && { [`${gateDirectory}/README`]: 'Git settings that agenthooks writes name this directory.\n' }),
    [place]: setPath(commonDirectory),
    [relativePathFile]: isAlone && !takesPushes ? setPath('.git') : '',
    [includedFile]: `[include]\n\tpath = ../${relativePathFile}\n${places.map((path) => `\tpath = ${quoteForGitConfig(path)}\n`).join('')}`,
  };
}
