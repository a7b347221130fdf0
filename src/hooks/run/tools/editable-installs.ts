import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { listDirectory, readRegularFile } from '../../../system/files.ts';
import { isInside } from '../../../system/paths.ts';

/**
 * The folders in `root` for the packages that a `site-packages` has installed as editable from `lender`. They go on
 * PYTHONPATH, since tests would otherwise run on the lender's code.
 */
export function listOwnSources(sitePackages: string, lender: string, root: string): string[] {
  return listDirectory(sitePackages)
    .filter((name) => name.endsWith('.pth'))
    .flatMap((name) => readRegularFile(join(sitePackages, name))?.split(/\r?\n/) ?? [])
    .flatMap((line) => {
      const [, finder] = /^import (__editable__\w*)/.exec(line) ?? [];
      return finder ? listMappedFolders(join(sitePackages, `${finder}.py`)) : line;
    })
    .filter((path) => isAbsolute(path) && isInside(lender, path))
    .map((path) => join(root, relative(lender, path)))
    .filter((directory) => existsSync(directory));
}

/** For a project without a `src` folder, setuptools writes a module that maps each package to its path. */
function listMappedFolders(finder: string): string[] {
  const [mapping = ''] = /^MAPPING\b.*/m.exec(readRegularFile(finder) ?? '') ?? [];
  return [...mapping.matchAll(/: (['"])(\/.*?)\1/g)].map(([, , path = '']) => dirname(path));
}
