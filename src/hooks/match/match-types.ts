import { closeSync, openSync, readSync } from 'node:fs';
import { basename, extname, isAbsolute } from 'node:path';
import { languages } from '../../config/file-types.ts';
import { locateOnDisk } from '../../git/changes/file-names.ts';
import { debugError } from '../../system/debug.ts';
import { statIfPresent } from '../../system/files.ts';

// Git calls a file binary if there is a NUL among this many bytes.
const sniffedBytes = 8000;

/** Whether a file has one of these types, and none of those with `!`. One that is not on disk has only its name to go by. */
export function matchesTypes(types: readonly string[], path: string, root: string): boolean {
  const hasType = createTypeTest(basename(path).toLowerCase(), isAbsolute(path) ? path : locateOnDisk(root, path));
  const { wanted, unwanted } = Object.groupBy(types, (type) => (type.startsWith('!') ? 'unwanted' : 'wanted'));
  return (wanted?.some(hasType) ?? true) && !unwanted?.some((type) => hasType(type.slice(1)));
}

function createTypeTest(name: string, file: string | Buffer): (type: string) => boolean {
  const stats = statIfPresent(file);
  if (stats && !stats.isFile()) return (type) => type === 'symlink' && stats.isSymbolicLink();
  let start: string | undefined;
  const readOnce = (): string => {
    start ??= stats ? readStart(file) : '';
    return start;
  };
  const byName = listLanguages(extname(name) || name);
  return (type) => {
    if (type === 'executable') return stats !== undefined && (stats.mode & 0o100) !== 0;
    if (type === 'binary') return readOnce().includes('\0');
    if (type === 'text') return stats ? !readOnce().includes('\0') : byName.length > 0;
    return (byName.length > 0 ? byName : listLanguages(`#!${findInterpreter(readOnce())}`)).includes(type);
  };
}

function listLanguages(sign: string): string[] {
  return Object.keys(languages).filter((language) => ` ${languages[language]} `.includes(` ${sign} `));
}

/** The program that a shebang names, behind any `env` and without its version. */
function findInterpreter(start: string): string {
  const words = /^#!(.*)/.exec(start)?.[1]?.match(/\S+/g) ?? [];
  const program = words.find((word) => !/^-|=|(^|\/)env$/.test(word)) ?? '';
  return basename(program).replace(/[\d.]+$/, '');
}

function readStart(file: string | Buffer): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const buffer = Buffer.allocUnsafe(sniffedBytes);
    return buffer.toString('latin1', 0, readSync(descriptor, buffer));
  } catch (error) {
    // It then counts as text, and the hook that gets it says what is wrong.
    debugError("reading a file's type", error);
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
