import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createLinkTest } from '../../../git/changes/file-names.ts';
import { git, joinWithNul, tryGit } from '../../../git/run-git.ts';
import { limit, MiB } from '../../../system/limits.ts';
import { makeScratch } from '../../../system/process/scratch.ts';
import type { RunContext } from '../context.ts';
import { type FileVersion, type Fix, readVersions } from './file-versions.ts';

type Place = Pick<RunContext, 'workspace' | 'env'>;

// Without the person's diff settings, so that the result is a patch that `git apply` takes.
const diffArgs = ['diff', '--no-index', '--no-prefix', '--no-color', '--no-ext-diff', '--no-textconv', '--no-renames'];

/** A fixer's own changes as a patch. Git compares two scratch folders: `a` with the files before, and `b` after. */
export function renderFix({ changed, before, head }: Fix, place: Place): string {
  const after = readVersions(place.workspace.root, changed, { hashesLargeFiles: false });
  const { shown = [], large = [] } = Object.groupBy(changed, (path) =>
    [before.get(path), after.get(path)].some((version) => version?.stats && !version.bytes) ? 'large' : 'shown',
  );
  const patch = makeScratch((freshPath) => {
    const scratch = freshPath();
    mkdirSync(scratch, { mode: 0o700 });
    try {
      for (const side of ['a', 'b']) mkdirSync(join(scratch, side));
      const wereClean = shown.filter((path) => !before.has(path));
      if (head && wereClean.length > 0) exportCommitted(head, wereClean, scratch, place);
      writeVersions(join(scratch, 'a'), shown, before);
      writeVersions(join(scratch, 'b'), shown, after);
      return compareFolders(scratch, place.env);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  });
  return patch + large.map((path) => `${path} changed, and is too large to show.\n`).join('');
}

/** Has git write the commit's files to `a`, with a checkout's line endings and filters. It skips those it lacks. */
function exportCommitted(commit: string, paths: string[], scratch: string, { workspace, env }: Place): void {
  const options = { cwd: workspace.root, env: { ...env, GIT_INDEX_FILE: join(scratch, 'index') } };
  const settings = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false', '-c', 'index.sparse=false'];
  git([...settings, 'read-tree', commit], options);
  const checkout = ['checkout-index', '--quiet', `--prefix=${scratch}/a/`, '-z', '--stdin'];
  tryGit([...settings, ...checkout], { ...options, input: joinWithNul(paths) });
}

function writeVersions(folder: string, paths: readonly string[], versions: Fix['before']): void {
  const isLinked = createLinkTest(folder);
  for (const path of paths) {
    const { stats, bytes }: FileVersion = versions.get(path) ?? {};
    // Where a link has taken the place of a directory, writing the files below it would leave the scratch folder.
    if (!stats || !bytes || isLinked(dirname(path))) continue;
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (stats.isSymbolicLink()) symlinkSync(bytes, file);
    else writeFileSync(file, bytes, { mode: stats.mode | 0o600, flag: 'wx' });
  }
}

function compareFolders(scratch: string, env: NodeJS.ProcessEnv): string {
  const maxBytes = limit('hookOutputBytes', 4 * MiB);
  const args = ['-c', 'core.autocrlf=false', '-c', 'core.quotePath=false', ...diffArgs, 'a', 'b'];
  const { stdout } = tryGit(args, { cwd: scratch, env, maxBytes });
  // For a file that only one folder has, git names that folder on both sides of the heading.
  const patch = stdout
    .subarray(0, maxBytes)
    .toString()
    .replace(/^diff --git ("?)[ab]\/(.+) \1[ab]\/\2$/gm, 'diff --git $1a/$2 $1b/$2');
  return stdout.length > maxBytes ? `${patch}\n[… the rest of the diff is left out …]\n` : patch;
}
