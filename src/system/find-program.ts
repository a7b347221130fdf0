import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The file that a shell in `cwd` would run for this name. */
export function findProgram(name: string, searchPath = '/usr/bin:/bin', cwd = '.'): string | undefined {
  const directories = name.includes('/') ? ['.'] : searchPath.split(delimiter).filter(Boolean);
  return directories.map((directory) => resolve(cwd, directory, name)).find(isExecutableFile);
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
