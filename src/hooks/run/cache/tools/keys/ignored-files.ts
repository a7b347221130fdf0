import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gitAsync, splitOnNul } from '../../../../../git/run-git.ts';
import { limit } from '../../../../../system/limits.ts';
import { stampSettled } from '../disk-view.ts';

const untrackedArgs = ['ls-files', '-z', '--others', '--exclude-standard', '--directory'];
// By these a folder says that it is another clone, a Python environment, or a cache.
const foreignSigns = ['.git', 'pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG'];

/** Stamps what has such a name and git does not show: ignored files, such as generated code, and empty folders. */
export async function stampIgnoredFiles(root: string, names: RegExp, env: NodeJS.ProcessEnv): Promise<string[]> {
  const [ignored, untracked] = await Promise.all([
    listIgnoredFiles(root, env),
    names.test('folder/') ? listDeeply(root, untrackedArgs, env) : [],
  ]);
  // What is in a folder comes right after it.
  const empty = untracked.filter((path, index) => path.endsWith('/') && !untracked[index + 1]?.startsWith(path));
  return [...ignored.filter((path) => names.test(basename(path) + (path.endsWith('/') ? '/' : ''))), ...empty].map(
    (path) => `${path} ${stampSettled(statSync(join(root, path), { throwIfNoEntry: false }))}`,
  );
}

/** The ignored files and folders, but for installed packages and caches. A folder's path ends in a slash. */
export function listIgnoredFiles(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  return listDeeply(root, [...untrackedArgs, '--ignored'], env);
}

/** What git lists, and all that is in those folders, sorted. Throws where there is too much to look through. */
async function listDeeply(root: string, args: string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  const paths = new Set<string>();
  const most = limit('cacheIgnoredFiles', 20_000);
  const visit = (path: string): void => {
    if (basename(path) === 'node_modules' || paths.has(path)) return;
    if (paths.add(path).size > most) throw new Error('there are too many ignored files');
    const entries: Dirent[] = path.endsWith('/') ? readdirSync(join(root, path), { withFileTypes: true }) : [];
    if (entries.some((entry) => foreignSigns.includes(entry.name))) return;
    for (const entry of entries) visit(`${path}${entry.name}${entry.isDirectory() ? '/' : ''}`);
  };
  for (const path of splitOnNul(await gitAsync(args, { cwd: root, env }))) visit(path);
  return [...paths].sort();
}
