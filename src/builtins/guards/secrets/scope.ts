// Which files are secret for one hook: the usual ones and those of `with.files`, less its `exclude`.
import { join, resolve } from 'node:path';
import type { Globs } from '../../../config/config.ts';
import { type PickFiles, pickSecretFiles } from '../../../git/repository/project-secrets.ts';
import { isSecretFile } from '../../../secrets/secret-files.ts';
import { nameFromRoot } from '../../../system/path-names.ts';
import type { GuardSettings } from '../../guard.ts';

export interface Scope {
  /** The path is absolute. `isUsuallySecret` stands in for a look at the disk. */
  includes(path: string, isUsuallySecret?: (path: string) => boolean): boolean;
  pick: PickFiles;
}

export function createScope(call: GuardSettings, root: string): Scope {
  const added = call.options.files as Globs | undefined;
  const name = (path: string): string => nameFromRoot(root, path);
  const keepAdded = (paths: readonly string[]): string[] =>
    added ? call.filter(added, paths.map(name)).map((path) => resolve(root, path)) : [];
  // A file that is named in full is found however deep it is.
  const named = added?.patterns.filter((pattern) => !/^[!~]|[*?[{]/.test(pattern)).map((each) => join(root, each));
  return {
    includes: (path, isUsuallySecret = isSecretFile) =>
      (keepAdded([path]).length > 0 || isUsuallySecret(path)) && call.covers(name(path)),
    pick: (listings) =>
      [
        ...pickSecretFiles(listings),
        ...(named ? keepAdded([...named, ...listings.flatMap(({ files }) => files)]) : []),
      ].filter((path) => call.covers(name(path))),
  };
}
