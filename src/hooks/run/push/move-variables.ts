import { constants, cpSync, lstatSync, lutimesSync, mkdirSync, type Stats, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { namesOutput } from '../../../git/scratch/build-output.ts';
import type { Move } from '../../../git/scratch/mirror-folder.ts';
import { liesIn } from '../../../git/scratch/update-checkout.ts';
import { debugError } from '../../../system/debug.ts';
import { listDirectory, pathExists, resolveRealPath, unlessMissing } from '../../../system/files.ts';
import { isInside } from '../../../system/paths.ts';

export interface MovedVariables {
  env: NodeJS.ProcessEnv;
  /** The ignored inputs that were copied into the checkout. They may be secret, so the caller removes them. */
  copies: string[];
}

interface Moving extends Move, Pick<MovedVariables, 'copies'> {
  ignored: readonly string[];
}

// These say where the person's own things are, even when that is in the worktree.
const keptVariables = /^(HOME$|TMPDIR$|XDG_|AGENTHOOKS_)/;
// These name a whole toolchain, which is too large to copy.
const toolchainVariables = /_HOME$|^(GOROOT|GOPATH|CONDA_PREFIX|PYENV_ROOT|NVM_DIR)$/;

/**
 * Points the variables that lead into the worktree at the checkout, whether or not that has the path. An ignored file or
 * folder of programs is copied there, since nothing says whether a hook will read it or write it.
 */
export function moveVariables(env: NodeJS.ProcessEnv, move: Move, ignored: readonly string[]): MovedVariables {
  const { from } = move;
  const moving: Moving = { ...move, ignored, copies: [] };
  // A path within a text, as in `--out=/path`, `-I/path` or `sqlite:////path`.
  const embedded = new RegExp(`(?<=(?:^|[\\s='",;])(?:-\\w|/*))${RegExp.escape(from)}(?![^/\\s'",;])[^\\s'",;]*`, 'g');
  const movePart = (variable: string, part: string): string => {
    const path = findInWorktree(part, from);
    return path
      ? movePath(moving, variable, path)
      : part.replace(embedded, (found) => movePath(moving, variable, found));
  };
  const entries = Object.entries(env).map(([name, value]) => {
    const parts = keptVariables.test(name) ? undefined : value?.split(delimiter);
    return [name, parts?.map((part) => movePart(name, part)).join(delimiter) ?? value];
  });
  return { env: Object.fromEntries(entries), copies: moving.copies };
}

/** What a variable gets in place of one path in the worktree. */
function movePath(moving: Moving, variable: string, path: string): string {
  const { from, to, ignored } = moving;
  const route = relative(from, path);
  const moved = join(to, route, path.endsWith('/') ? '/' : '');
  const entry = [...ignored, '.git/'].find((each) => `${route}/`.startsWith(join(each, '/')));
  if (entry === undefined) return moved;
  // What the hook builds comes before what the person has.
  if (variable === 'PATH') return [moved, path].join(delimiter);
  const stats = unlessMissing(() => statSync(path));
  const isOutput = namesOutput(basename(entry), variable);
  if (stats?.isSocket() || (stats && !isOutput && toolchainVariables.test(variable))) return path;
  if (!liesIn(to, route)) return moved;
  if (!isOutput && (stats?.isFile() || holdsPrograms(path))) copyInput(path, join(to, route), moving.copies);
  else makeFolderFor(path, join(to, route), stats);
  return moved;
}

/** Copies an ignored input, unless the checkout has its own. A folder that was made for an earlier copy is not its own. */
function copyInput(path: string, target: string, copies: string[]): void {
  if (pathExists(target) && !copies.some((copy) => isInside(target, copy))) return;
  copyAsOld(path, target);
  copies.push(target);
}

/** Makes the folder that the path is, or is in, if the worktree has it. A hook may count on the folder that it writes to. */
function makeFolderFor(path: string, target: string, stats: Stats | undefined): void {
  if (pathExists(target) || !pathExists(dirname(path))) return;
  mkdirSync(stats?.isDirectory() ? target : dirname(target), { recursive: true });
}

/** The path in the worktree that a whole text names, also by way of a symlink, as a shell's `$PWD` may. */
function findInWorktree(text: string, worktree: string): string | undefined {
  if (!isAbsolute(text) || text.startsWith('//')) return undefined;
  try {
    if (/\s\/|[,;]/.test(text) && !pathExists(text)) return undefined;
    return [text, resolveRealPath(text)].find((path) => isInside(worktree, path));
  } catch (error) {
    debugError('resolving a variable as a path', error);
    return undefined;
  }
}

function holdsPrograms(folder: string): boolean {
  return [folder, join(folder, 'bin')].some((directory) =>
    listDirectory(directory).some((name) => {
      const stats = unlessMissing(() => statSync(join(directory, name)));
      return stats?.isFile() && (stats.mode & constants.S_IXUSR) !== 0;
    }),
  );
}

/** Makes a copy that is older than any source, so that a build which owns it does not take it for current. */
function copyAsOld(path: string, copy: string): void {
  cpSync(resolveRealPath(path), copy, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  const backdate = (each: string): void => {
    if (lstatSync(each).isDirectory()) for (const name of listDirectory(each)) backdate(join(each, name));
    lutimesSync(each, 1, 1);
  };
  backdate(copy);
}
