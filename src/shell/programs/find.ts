// Reads the expression of `find`, to tell which files reach each of its actions.
import type { Stats } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { matchesGlob } from '../../system/glob.ts';
import type { Reach } from '../effects/step.ts';
import { inspect, listEntries } from './disk.ts';
import type { ProgramCall } from './program-call.ts';
import { compileSearch } from './search-pattern.ts';
import { addPlaceholder, isKnown, joinPath } from './words.ts';

export interface FindAction {
  /** `-print`, `-delete` or `-exec`. */
  name: string;
  command: string[];
  /** A word for each starting point, which stands for the files below it that reach the action. */
  files: string[];
}

/** Undefined where it cannot be told, as for `-newer`. */
type Truth = boolean | undefined;
/** `reached` collects the actions that may run on the file, and `-prune` where it surely does. */
type Test = (file: { path: string; shown: string; reached: Set<unknown> }, isSure: boolean) => Truth;

const valueTests =
  /^-(?:i?(?:name|path|wholename|regex|lname)|x?type|m(?:ax|in)depth|[acmB](?:time|min)|[ac]?newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|regextype|fstype|f?printf|fprint0?)$/;

export function readFind(call: ProgramCall): FindAction[] {
  const args = [...call.args];
  while (/^-[HLPEXdsx]$/.test(args[0] ?? '')) args.shift();
  const start = args.findIndex((word) => /^[-(!]/.test(word));
  const roots = args.splice(0, start < 0 ? args.length : start);
  const depthOf = (option: string): number =>
    Number(args.includes(option) ? args[args.indexOf(option) + 1] : Number.NaN);
  const [least, most] = [depthOf('-mindepth'), depthOf('-maxdepth')];
  const actions: FindAction[] = [];
  let test = parseExpression(args, actions);
  if (actions.length === 0) test = combine(test, addAction(actions, '-print'), false);

  for (const root of roots.length > 0 ? roots : ['.']) {
    const path = joinPath(call.cwd, root);
    const depth = (file: string): number => (file === path ? 0 : relative(path, file).split('/').length);
    const visit = (file: string): Set<unknown> => {
      const reached = new Set();
      const shown = file === path ? root : `${root.replace(/\/$/, '')}/${relative(path, file)}`;
      if (!(depth(file) < least)) test({ path: file, shown, reached }, true);
      return reached;
    };
    const enters = (directory: string): boolean => !(depth(directory) >= most) && !visit(directory).has('-prune');
    const isVisited = (file: string): boolean =>
      file.length <= path.length || (enters(dirname(file)) && isVisited(dirname(file)));
    for (const action of actions) {
      const reach: Reach = { enters, admits: (file) => visit(file).has(action) && isVisited(file) };
      action.files.push(
        isKnown(path)
          ? addPlaceholder(call.words, { written: root, listing: { path, shownAs: root, reach } })
          : `${path}/*`,
      );
    }
  }
  return actions;
}

function parseExpression(args: string[], actions: FindAction[]): Test {
  let test = parseTerm(args, actions);
  while (args.length > 0 && !/^(?:\)|-or?)$/.test(args[0] as string))
    test = combine(test, parseTerm(args, actions), false);
  return args.shift()?.startsWith('-o') ? combine(test, parseExpression(args, actions), true) : test;
}

/** Joins two tests, of which the second does not run once the first gives `decisive`. */
function combine(first: Test, second: Test, decisive: boolean): Test {
  return (file, isSure) => {
    const left = first(file, isSure);
    if (left === decisive) return left;
    const right = second(file, isSure && left !== undefined);
    return left === undefined && right !== decisive ? undefined : right;
  };
}

function parseTerm(args: string[], actions: FindAction[]): Test {
  const name = args.shift() ?? '-true';
  if (name === '(') return parseExpression(args, actions);
  if (name === '!' || name === '-not') {
    const inner = parseTerm(args, actions);
    return (file, isSure) => {
      const truth = inner(file, isSure);
      return truth === undefined ? truth : !truth;
    };
  }
  if (/^-(?:exec|ok)(?:dir)?$/.test(name)) {
    const end = args.findIndex((word, index) => word === ';' || (word === '+' && args[index - 1] === '{}'));
    const command = args.splice(0, end < 0 ? args.length : end);
    args.shift();
    return combine(addAction(actions, '-exec', command), () => undefined, false);
  }
  const value = valueTests.test(name) ? (args.shift() ?? '') : '';
  if (/^-(?:print[0f]?|delete)$/.test(name)) return addAction(actions, name.replace(/[0f]$/, ''));
  if (name === '-prune') return ({ reached }, isSure) => Boolean(!isSure || reached.add(name));
  return isKnown(value) ? parseTest(name, value) : () => undefined;
}

function parseTest(name: string, value: string): Test {
  const fold = (text: string): string => (name.startsWith('-i') ? text.toLowerCase() : text);
  if (/^-i?name$/.test(name)) return ({ shown }) => matchesGlob(fold(value), fold(basename(shown)));
  if (/^-i?(?:path|wholename)$/.test(name)) return ({ shown }) => matchesGlob(fold(value), fold(shown));
  if (/^-i?regex$/.test(name)) {
    const matches = compileSearch([`^(${fold(value).replace(/\\([(|)])/g, '$1')})$`], { syntax: 'extended' });
    return ({ shown }) => matches(fold(shown));
  }
  if (name === '-type' && /^[fd]$/.test(value))
    return ({ path }) => (inspect(path)?.isDirectory() === true) === (value === 'd');
  if (/^-(?:size|mtime|mmin)$/.test(name)) return ({ path }) => compareAmount(name, value, inspect(path));
  if (name === '-empty')
    return ({ path }) => (inspect(path)?.isDirectory() ? isEmptyDirectory(path) : !inspect(path)?.size);
  return () => /^-(?:a|and|true|m(?:ax|in)depth|depth|xdev|regextype)$/.test(name) || undefined;
}

/** Undefined within one unit of the amount, where GNU and BSD round differently. */
function compareAmount(name: string, value: string, stats: Stats | undefined): Truth {
  const [, sign, amount, unit = ''] = /^([+-])(\d+)([ckMG]?)$/.exec(value) ?? [];
  if (!stats || !sign) return undefined;
  const minutes = (Date.now() - stats.mtimeMs) / 60_000;
  const size = stats.size / (unit ? 1024 ** 'ckMG'.indexOf(unit) : 512);
  const excess = (name === '-size' ? size : name === '-mmin' ? minutes : minutes / 1440) - Number(amount);
  if (sign === '+') return excess > 1 || (excess > 0 ? undefined : false);
  return excess < -1 || (excess < 0 ? undefined : false);
}

function isEmptyDirectory(path: string): boolean {
  return listEntries(path).length === 0;
}

function addAction(actions: FindAction[], name: string, command: string[] = []): Test {
  const action = { name, command, files: [] };
  actions.push(action);
  return ({ reached }) => Boolean(reached.add(action));
}
