// Which files are secret for one hook: the usual ones and those of `with.files`, less its `exclude`.
import { join, relative } from 'node:path';
import type { Globs } from '../../../config/config.ts';
import { type PickFiles, pickSecretFiles } from '../../../git/repository/project-secrets.ts';
import { isSecretFile } from '../../../secrets/secret-files.ts';
import { isInside } from '../../../system/paths.ts';
import type { GuardSettings } from '../../guard.ts';

export interface Scope {
  /** The path is absolute. `isUsuallySecret` stands in for a look at the disk. */
  includes(path: string, isUsuallySecret?: (path: string) => boolean): boolean;
  pick: PickFiles;
  /** As hooks and messages name a file: relative to the root, or absolute if it is outside. */
  name(path: string): string;
}

export function createScope(call: GuardSettings, root: string): Scope {
  const added = call.options.files as Globs | undefined;
  const name = (path: string): string => {
    if (path.startsWith(`${root}/`)) return path.slice(root.length + 1);
    return isInside(root, path) ? relative(root, path) || '.' : path;
  };
  const keepAdded = (paths: readonly string[]): string[] => {
    const matching = new Set(added && call.filter(added, paths.map(name)));
    return paths.filter((path) => matching.has(name(path)));
  };
  // A file that is named in full is found however deep it is.
  const named = added?.patterns.filter((pattern) => !/^[!~]|[*?[{]/.test(pattern)).map((each) => join(root, each));
  return {
    name,
    includes: (path, isUsuallySecret = isSecretFile) =>
      (keepAdded([path]).length > 0 || isUsuallySecret(path)) && call.covers(name(path)),
    pick: (listings) =>
      [
        ...pickSecretFiles(listings),
        ...(named ? keepAdded([...named, ...listings.flatMap(({ files }) => files)]) : []),
      ].filter((path) => call.covers(name(path))),
  };
}
