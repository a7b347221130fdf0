// How much of the files that a command or a pipeline reads is really shown.
import { relative } from 'node:path';
import type { Step } from '../effects/step.ts';
import { readOptions } from '../programs/program-call.ts';
import { readSearch, SEARCHERS, type Search } from '../programs/search.ts';

/** Whether a step tells only a count, a sum or a yes or no about what it reads. */
export function showsNoInput(step: Step): boolean {
  if (SEARCHERS.has(step.program)) return toSearch(step).shows !== 'lines';
  return /^(?:wc|cksum|md5(?:sum)?|sha\d*sum)$/.test(step.program);
}

/** Turns the steps' reads into loads, for when none of what they read is shown. */
export function hideReads(steps: Step[]): void {
  for (const effect of steps.flatMap(({ effects }) => effects)) if (effect.kind === 'read') effect.kind = 'load';
}

/** Narrows each read to what later filters let through. `steps` are one pipeline or command, and only read. */
export function filterReads(steps: readonly Step[]): void {
  for (const [index, step] of steps.entries()) {
    if (step.effects.length === 0) continue;
    const later = steps.slice(index + 1);
    const end = later.findIndex((each) => !keepsLines(each));
    const [filters, next] = end < 0 ? [later, undefined] : [later.slice(0, end), later[end]];
    if (cutsValues(step) || (keepsLines(step) && next && cutsValues(next)))
      for (const effect of step.effects) effect.showsOnlyKeys = true;
    else if (SEARCHERS.has(step.program) && later.length > 0) filterSearch(step, filters, next);
  }
}

/** A search of a folder starts each line with the file's name, by which `| grep -v .env` drops a file. */
function filterSearch(step: Step, filters: readonly Step[], next: Step | undefined): void {
  const { options, selects } = toSearch(step);
  if (!keepsLines(step) || options.has('-h -I --no-filename --heading -p --pretty --json -Z --null')) return;
  const searches = filters
    .filter(({ program, effects }) => SEARCHERS.has(program) && effects.length === 0)
    .map(toSearch);
  const showsNames = next !== undefined && keepsFirstField(next, ':');
  for (const effect of step.effects) {
    const { below, path: root, written } = effect;
    if (!below?.wouldShow || root === undefined) continue;
    const wouldShow = (text: string, path = root): boolean => {
      if (path === root) return below.wouldShow?.(text) !== false;
      // The name starts with `./` or not, by the program and its operands.
      const names = [`${written.replace(/\/$/, '')}/${relative(root, path)}`, relative(step.cwd ?? root, path)];
      const passes = (line: string): boolean => searches.every((search) => search.selects(line) !== false);
      const isShown = (line: string, index: number): boolean =>
        line !== '' &&
        selects(line) !== false &&
        names.some((name) => passes(`${name}:${options.has('-n --line-number') ? `${index + 1}:` : ''}${line}`));
      return !showsNames && text.split('\n').some(isShown);
    };
    effect.below = { ...below, wouldShow };
  }
}

/** Whether it prints whole lines of its input, and for a search only those that it selects. */
function keepsLines(step: Step): boolean {
  if (!SEARCHERS.has(step.program)) return /^(?:cat|sort|uniq|head|tail)$/.test(step.program);
  return !toSearch(step).options.has(
    '-o -A -B -C --only-matching --context --after-context --before-context --replace',
  );
}

/** Whether it is one of the usual ways to list the keys of a dotenv file. */
function cutsValues(step: Step): boolean {
  const { program, args } = step;
  if (SEARCHERS.has(program)) {
    const { options, patterns } = toSearch(step);
    const isKeyPattern = /^\^(?:\[(?:\^#?=#?|(?:A-Z|a-z|0-9|_)+)\](?:\*|\\?\+)?)+=?$/.test(patterns.join('\n'));
    return options.has('-o --only-matching') && !options.has('-v -z') && isKeyPattern;
  }
  if (!/^g?sed$/.test(program)) return keepsFirstField(step, '=');
  const { operands, flags } = readOptions(args);
  const isPlain = flags.length < 2 && flags.every(({ name }) => /^-[Ere]$/.test(name));
  return isPlain && /^s([/|#])=\.\*\$?\1[^&\\/|#]*\1g?$/.test(operands[0] ?? '');
}

function keepsFirstField({ program, args }: Step, separator: string): boolean {
  const { operands, has, values } = readOptions(args, '-d -f -F');
  if (program === 'cut') return values('-d')[0] === separator && values('-f').join() === '1' && !has('--complement');
  const printsFirst = /^(?:!?\/[^/]*\/|NF)? ?\{ ?print \$1(?: ?"[^"]*")? ?\}$/.test(operands[0] ?? '');
  return program.endsWith('awk') && values('-F')[0] === separator && printsFirst;
}

function toSearch({ program, args }: Step): Search {
  return readSearch({ program, args, cwd: '/', input: '' });
}
