import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const packageFolder = /^(?:.*?\/)??node_modules(?=\/|$)/s;
// What is ignored deeper in `vendor` is the build output of tracked sources.
const vendored = /(^|\/)(vendor(\/[^/]+)?|\.bundle)\/?$/;
// An editable install keeps its entry points and version here.
const packageMetadata = /\.egg-info\/$/;
const environmentMark = 'pyvenv.cfg';

/**
 * Picks the installed packages out of what `git status` lists. An untracked `node_modules` or virtual environment counts
 * too. In `vendor` only what is ignored does, since an untracked file there may be one that a commit lacks.
 */
export function findDependencies(root: string, untracked: readonly string[], ignored: readonly string[]): string[] {
  const findFolder = (path: string): string | string[] => {
    const [packages] = packageFolder.exec(path) ?? [];
    if (packages) return packages;
    // Many environments ignore themselves from the inside, and git then lists their entries one by one.
    if (basename(path) === environmentMark && path !== environmentMark) return dirname(path);
    return /\/$|(^|\/)\.?venv$/.test(path) && existsSync(join(root, path, environmentMark)) ? path : [];
  };
  const found = [
    ...[...untracked, ...ignored].flatMap(findFolder),
    ...ignored.filter((path) => vendored.test(path) || packageMetadata.test(path)),
  ];
  const paths = [...new Set(found.map((path) => path.replace(/\/$/, '')))];
  return paths.filter((path) => !paths.some((outer) => path.startsWith(`${outer}/`)));
}

export function isEnvironmentFile(path: string): boolean {
  return !path.endsWith('/') && basename(path).startsWith('.env');
}
