// lefthook's ways to pick files. In its globs `*` and `**` both cross directories, and a bare name is at the root.
import picomatch from 'picomatch';
import { quoteForShell } from '../../../../system/text.ts';
import type { Project } from '../../detect/project.ts';
import { chooseSpelling, dropSpacedAlternatives, expandBraces } from '../shared/globs.ts';

interface Matching {
  /** The config has `glob_matcher: doublestar`, under which `*` stays in one directory. */
  isDoublestar: boolean;
  /** So it is for `glob`, but not for `exclude`. */
  ignoresCase: boolean;
}

export function translateGlob(project: Project, glob: string, { isDoublestar, ignoresCase }: Matching): string[] {
  const theirs = isDoublestar
    ? picomatch.makeRe(glob, { dot: true, nocase: ignoresCase })
    : new RegExp(`^(?:${expandBraces(glob).map(toExpression).join('|')})$`, ignoresCase ? 'is' : 's');
  const plain = expandBraces(dropSpacedAlternatives(glob), /\{([^{}]*[*/][^{}]*)\}/)
    .map((each) => (isDoublestar ? each : crossDirectories(each)))
    .map((each) => (each.includes('/') ? each.replace(/^\*\*\/(?=[^/]+$)/, '') : `/${each}`));
  const deep = plain.flatMap((each) => (/[^/*]\*$/.test(each) ? [each, `${each}/`] : each));
  return chooseSpelling(project, glob, (file) => theirs.test(file), [
    plain,
    deep,
    plain.map(foldCase),
    deep.map(foldCase),
  ]);
}

/** A command that lists the tracked files that lefthook's `{all_files}` would be. Git's `*` crosses directories too. */
export function listAllFiles(globs: readonly string[], excluded: readonly string[]): string {
  const toPathspecs = (magic: string, list: readonly string[]): string[] =>
    list.flatMap((glob) => expandBraces(glob)).map((glob) => quoteForShell(`:(${magic})${glob}`));
  return ['git ls-files -z --', ...toPathspecs('icase', globs), ...toPathspecs('exclude', excluded)].join(' ');
}

/** Our `types` for lefthook's `file_types`, all of which a file must have. We give no symlinks unless asked. */
export function translateFileTypes(types: readonly string[]): string[] {
  const unknown = types.find((type) => !/^(text|binary|(not )?(executable|symlink))$/.test(type));
  if (unknown) throw new Error(`the file type "${unknown}" has no equivalent`);
  const wanted = new Set(types.filter((type) => !type.startsWith('not ')));
  const unwanted = types.includes('not executable') ? ['!executable'] : [];
  if (wanted.size <= 1) return [...wanted, ...unwanted];
  if (wanted.size > 2 || !wanted.has('executable') || wanted.has('symlink'))
    throw new Error('no file has all its types');
  return ['executable', wanted.has('text') ? '!binary' : '!text', ...unwanted];
}

function crossDirectories(glob: string): string {
  return glob
    .replace(/\*+/g, '*')
    .replace(/(^|\/)\*/g, '$1**/*')
    .replace(/\*\*\/\*\/(?=\*\*\/)/g, '*/');
}

function foldCase(glob: string): string {
  return glob.replace(/\[.*?\]|\\.|[a-z]/gi, (part) =>
    part.length > 1 ? part : `[${part.toLowerCase()}${part.toUpperCase()}]`,
  );
}

function toExpression(glob: string): string {
  return glob.replace(/\[.+?\]|\\.|\*+|\W/g, (part) => {
    if (part.startsWith('*')) return '.*';
    if (part === '?') return '.';
    return part.length > 1 && part.startsWith('[') ? part.replace('[!', '[^') : part.slice(-1).replace(/\W/, '\\$&');
  });
}
