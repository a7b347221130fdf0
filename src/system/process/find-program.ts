import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The file that a shell in `cwd` would run for this name. */
export function findProgram(name: string, searchPath = '/usr/bin:/bin', cwd = '.'): string | undefined {
  const directories = name.includes('/') ? ['.'] : searchPath.split(delimiter).filter(Boolean);
  return directories.map((directory) => resolve(cwd, directory, name)).find(isExecutableFile);
}

/** Where to look for a standard tool: the system's own comes before any that a project or a person has put on PATH. */
export function systemFirstPath(): string {
  return `/usr/bin:/bin:${process.env.PATH ?? ''}`;
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
