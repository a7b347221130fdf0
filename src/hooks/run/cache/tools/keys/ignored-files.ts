import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { outputOf, splitOnNul, startGit } from '../../../../../git/run-git.ts';
import { limit } from '../../../../../system/limits.ts';
import { stampSettled } from '../disk-view.ts';

const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
// By these a folder says that it is another clone, a Python environment, or a cache.
const foreignSigns = ['.git', 'pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG'];

/** Stamps the ignored files with such a name, such as generated code. Throws where there are too many to look through. */
export async function stampIgnoredFiles(root: string, names: RegExp, env: NodeJS.ProcessEnv): Promise<string[]> {
  const stamps = new Set<string>();
  let room = limit('cacheIgnoredFiles', 20_000);
  const visit = (path: string): void => {
    if (--room < 0) throw new Error('there are too many ignored files');
    const [name, isFolder] = [basename(path), path.endsWith('/')];
    if (name === 'node_modules') return;
    if (names.test(isFolder ? `${name}/` : name))
      stamps.add(`${path} ${stampSettled(statSync(join(root, path), { throwIfNoEntry: false }))}`);
    const entries: Dirent[] = isFolder ? readdirSync(join(root, path), { withFileTypes: true }) : [];
    if (entries.some((entry) => foreignSigns.includes(entry.name))) return;
    for (const entry of entries) visit(`${path}${entry.name}${entry.isDirectory() ? '/' : ''}`);
  };
  for (const path of splitOnNul(outputOf(args, await startGit(args, { cwd: root, env })))) visit(path);
  return [...stamps].sort();
}
