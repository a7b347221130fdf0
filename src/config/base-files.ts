// Finds the files that `extends` names. Each event does so too, to tell whether they are still as approved.
import { statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { resolveRealPath, unlessMissing } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { homeDirectory } from '../system/paths.ts';
import type { Base } from './config.ts';
import { type ConfigFile, type ConfigLocation, configNames, readConfigAt } from './config-files.ts';

/**
 * The file for a name that stands in the file `from`: a path, or else one in an installed package. A linked worktree
 * falls back on the main checkout's, since a new one has no packages or submodules.
 */
export function findBase(name: string, from: string, location: ConfigLocation | undefined): string | undefined {
  const directories = [dirname(from)];
  if (location && from.startsWith(`${location.root}/`))
    directories.push(join(location.mainRoot, relative(location.root, dirname(from))));
  return new Set(directories)
    .values()
    .flatMap((directory) => listPlaces(name, directory))
    .flatMap((path) => [path, ...configNames.repository.map((file) => join(path, file))])
    .find((path) => unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isFile());
}

function* listPlaces(name: string, start: string): Generator<string> {
  yield name.startsWith('~/') ? join(homeDirectory(), name.slice(2)) : resolve(start, name);
  if (/^(\.\.?|~|)\//.test(name)) return;
  // pnpm links a package into place, and keeps its dependencies beside the real one.
  for (let directory = resolveRealPath(start); directory !== dirname(directory); directory = dirname(directory))
    yield join(directory, 'node_modules', name);
}

/** An approval's bases as they are on disk now. Throws if one is gone. */
export function readBases(
  file: ConfigFile,
  bases: readonly Base[],
  location: ConfigLocation | undefined,
): ConfigFile[] {
  const files: ConfigFile[] = [];
  for (const { name, parent = -1 } of bases) {
    const path = findBase(name, (files[parent] ?? file).path, location);
    if (!path) throw new Error(`${name}, which the config extends, is gone.`);
    files.push(readConfigAt(path));
  }
  return files;
}

/** What an approval is stored under: the hash of a file together with its bases. */
export function hashWithBases(file: ConfigFile, bases: readonly { hash: string }[] = []): string {
  return bases.length === 0 ? file.hash : sha256([file, ...bases].map(({ hash }) => hash).join());
}
