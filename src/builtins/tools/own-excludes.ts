// Black, Flake8 and mypy obey a project's excludes only while they search a folder, and we give them files by name.
import { basename, dirname, join, relative } from 'node:path';
import { parse } from 'smol-toml';
import { debugError } from '../../system/debug.ts';
import { readRegularFile } from '../../system/files.ts';
import { matchesWildcard } from '../../system/text.ts';
import type { OwnExcludes, Tool } from './tool.ts';

/** It is given a path relative to the folder of the settings. A folder's ends in a slash. */
type Exclusion = (path: string) => boolean;

/** Leaves out the files that the tool's settings exclude. `cwd` is where it runs, and the files are relative to that. */
export function dropExcluded(tool: Tool | undefined, cwd: string, files: string[]): string[] {
  if (!tool?.excludes) return files;
  const { program, excludes } = tool;
  const known = new Map<string, Exclusion[] | undefined>();
  const isExcluded = (file: string, folder: string): boolean => {
    if (!known.has(folder)) known.set(folder, readExclusions(program, excludes, join(cwd, folder)));
    const exclusions = known.get(folder);
    if (!exclusions) return folder !== '.' && isExcluded(file, dirname(folder));
    const parts = relative(folder, file).split(/(?<=\/)/);
    return parts.some((_, index) => exclusions.some((matches) => matches(parts.slice(0, index + 1).join(''))));
  };
  return files.filter((file) => !isExcluded(file, excludes.isNested ? dirname(file) : '.'));
}

/** From the first settings file that has a section for the program. Undefined if none has. */
function readExclusions(program: string, { settings, syntax }: OwnExcludes, folder: string): Exclusion[] | undefined {
  try {
    for (const name of settings) {
      const text = readRegularFile(join(folder, name))?.replace(/^\uFEFF/, '') ?? '';
      const values = name.endsWith('.toml') ? readToml(text, program) : readIni(text, program);
      if (values) return values.filter((value) => value.trim() !== '').flatMap(compilers[syntax]);
    }
  } catch (error) {
    // The tool then gets every file, and reports broken settings itself.
    debugError(`reading the excludes of ${program}`, error);
  }
  return undefined;
}

function readToml(text: string, program: string): string[] | undefined {
  const { tool } = parse(text) as { tool?: Record<string, Record<string, string | string[]>> };
  const section = tool?.[program];
  return section && ['exclude', 'extend-exclude', 'extend_exclude'].flatMap((key) => section[key] ?? []);
}

function readIni(text: string, program: string): string[] | undefined {
  const section = text
    .replace(/\r|^[ \t]*[#;].*$/gm, '')
    .split(/^(?=\[)/m)
    .find((each) => each.startsWith(`[${program}]`));
  // A value goes on in the indented lines below it.
  const values = section?.matchAll(/^(?:extend[-_])?exclude[ \t]*[=:](.*(?:\n+[ \t].*)*)/gm);
  return values?.map(([, value = '']) => value.trim()).toArray();
}

const compilers: Record<OwnExcludes['syntax'], (value: string) => Exclusion | Exclusion[]> = {
  globs: (value) =>
    (value.match(/[^\s,]+/g) ?? []).map((glob) => (path) => {
      const name = glob.includes('/') ? path.replace(/\/$/, '') : basename(path);
      // With a slash, it is matched against the whole path, so a leading `*/` also stands for the folder itself.
      return matchesWildcard(glob.replace(/^\.\/|\/$/g, ''), glob.startsWith('*/') ? `/${name}` : name);
    }),
  regex(value) {
    const pattern = compilePythonRegex(value);
    return (path) => pattern.test(path);
  },
  'rooted-regex'(value) {
    const pattern = compilePythonRegex(value.includes('\n') ? `(?x)${value}` : value);
    return (path) => pattern.test(`/${path}`);
  },
};

/** After `(?x)`, white space and comments are no part of the expression. */
function compilePythonRegex(source: string): RegExp {
  const plain = source.includes('(?x)') ? source.replace(/(\\.|\[[^\]]*\])|\(\?x\)|#.*|\s/g, '$1') : source;
  return new RegExp(plain.replace(/\\./g, (pair) => ({ '\\A': '^', '\\Z': '$' })[pair] ?? pair));
}
