import type { SyntaxNode } from 'unbash';
import { homeDirectory } from '../../system/paths.ts';
import type { Step } from '../effects/step.ts';
import { type Place, UNKNOWN } from '../programs/words.ts';
import { PastLimit } from '../syntax/parse-script.ts';

/** What all the shells of one script share. The functions are handed in, since words, commands and scripts nest. */
export interface Walk {
  steps: Step[];
  /** The paths that the script has changed so far. */
  changed: Set<string | undefined>;
  /** How much more work it may do, in steps and words. */
  budget: number;
  maxDepth: number;
  /** Each gives the predicted output. */
  visit(node: SyntaxNode, scope: Scope, input: string): string;
  visitText(script: string, scope: Scope, input: string): string;
}

/** The state of one shell. */
export interface Scope extends Place {
  walk: Walk;
  /** Each value is a list, as an array's is. Undefined once unset. `@` holds the positional parameters. */
  variables: Map<string, string[] | undefined>;
  exported: Set<string>;
  /** The variables that end with the function that is running. */
  locals: string[];
  functions: Map<string, SyntaxNode>;
  /** The stack of `pushd`. */
  directories: string[];
  /** Where the shell really is, if the latest `cd` was to a directory that does not exist. */
  strandedIn?: string;
  depth: number;
  isBackground?: boolean;
  /** A pipe or a substitution takes the output, so it is worth predicting. */
  isCaptured?: boolean;
  /** The shell's options that are on, such as `-e` or `dotglob`. */
  options: Set<string>;
  hasExited?: boolean;
}

export function spend(walk: Walk, work: number): void {
  walk.budget -= work;
  if (walk.budget < 0) throw new PastLimit('limit of 500,000 words once its loops and globs are expanded');
}

/** A subshell, whose changes do not reach its parent. */
export function fork(scope: Scope, changes?: Partial<Scope>): Scope {
  const { variables, exported, functions, options } = scope;
  spend(scope.walk, (variables.size + functions.size) / 16);
  return {
    ...scope,
    variables: new Map(variables),
    exported: new Set(exported),
    functions: new Map(functions),
    options: new Set(options),
    hasExited: false,
    ...changes,
  };
}

/** Goes on after one of several branches. Whatever they disagree on is unknown from here on. */
export function mergeBranches(scope: Scope, branches: Scope[]): void {
  const [first, ...others] = branches.filter(({ hasExited }) => !hasExited);
  if (!first) return;
  Object.assign(scope, first);
  for (const other of others) {
    if (other.cwd !== scope.cwd) scope.cwd = UNKNOWN;
    for (const name of other.exported) scope.exported.add(name);
    for (const [name, value] of other.variables) {
      const agrees = !scope.variables.has(name) || String(scope.variables.get(name)) === String(value);
      scope.variables.set(name, agrees ? value : [UNKNOWN]);
    }
  }
}

/** A variable's values: none if it is unset, and undefined if neither the script nor a variable that we trust gives any. */
export function readVariable({ variables, cwd }: Scope, name: string): string[] | undefined {
  if (variables.has(name)) return variables.get(name) ?? [];
  if (name === '*') return variables.get('@');
  if (/^[1-9]\d*$/.test(name)) return variables.get('@')?.slice(Number(name) - 1, Number(name));
  if (name === 'PWD') return [cwd];
  if (name === 'HOME') return [homeDirectory()];
  const value = name === 'TMPDIR' || name === 'USER' ? process.env[name] : undefined;
  return value ? [value] : undefined;
}
