import { compileFileGlobs } from '../../../../config/compile-globs.ts';
import type { Project } from '../../detect/project.ts';

/**
 * The first spelling of another tool's glob that picks the same of the project's files as `picks` does. Throws if none
 * does. Each is also tried as `?(name)`, since only in our globs does a plain name cover a directory's contents.
 */
export function chooseSpelling(
  project: Project,
  glob: string,
  picks: (file: string) => boolean,
  spellings: readonly string[][],
): string[] {
  const withoutContents = (globs: string[]): string[] =>
    globs.map((each) => each.replace(/(?<=^!?|\/)(?!!)[^/*?]+$/, '?($&)'));
  let misjudged: string | undefined;
  for (const globs of spellings.flatMap((each) => [each, withoutContents(each)])) {
    const ours = new RegExp(compileFileGlobs(globs).source);
    const file = project.files.find((each) => ours.test(each) !== picks(each));
    if (file === undefined) return globs;
    misjudged ??= file;
  }
  throw new Error(`"${glob}" would mean something else for ${misjudged}`);
}

/** `*.{yml, yaml}` becomes `*.yml`. The space was part of the name, so the other tool never matched `a.yaml`. */
export function dropSpacedAlternatives(glob: string): string {
  return glob
    .replace(/, [^{},]*(?=[^{}]*\})/g, '')
    .replace(/(?<!\\)\{([^{},]+)\}/g, (all, one) => (one.includes('..') ? all : one));
}

/**
 * `{a,b}/c` becomes `a/c` and `b/c`. `braces` picks the innermost ones to expand. Unlike the shell's, in system/glob.ts,
 * these have no sequences, and `{a}` is `a`.
 */
export function expandBraces(glob: string, braces = /\{([^{}]*)\}/): string[] {
  const alternatives = braces.exec(glob)?.[1]?.split(',');
  return (
    alternatives?.flatMap((each) =>
      expandBraces(
        glob.replace(braces, () => each),
        braces,
      ),
    ) ?? [glob]
  );
}
