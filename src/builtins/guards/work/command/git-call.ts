// Reads the words of a git command.
import type { Step } from '../../../../shell/effects/step.ts';
import { type Options, readOptions, splitGitArguments } from '../../../../shell/programs/program-call.ts';
import { isKnown, joinPath, UNKNOWN } from '../../../../shell/programs/words.ts';
import { getValueOptions, indexByName } from '../../../../shell/syntax/programs.ts';

/** A word that could not be worked out fails `isKnown`. As in git, a long option can be cut short. */
export interface GitCall extends Options {
  step: Step;
  subcommand: string;
  /** The words after the subcommand. */
  args: string[];
  /** The options before it. */
  globals: Options;
  /** Where it runs, after `-C`. */
  directory: string | undefined;
  /** The operands after `--`, if there is one. */
  paths: string[] | undefined;
}

const valueOptions = indexByName({
  checkout: '-b -B --orphan --conflict --pathspec-from-file',
  switch: '-c -C --create --force-create --orphan --conflict',
  branch: '-u --set-upstream-to --sort --format --points-at',
  'update-ref': '-m',
  tag: '-m -F -u --message --file',
});

export function readGitCall(step: Step): GitCall {
  const words = step.args.map((word, index) => (step.unknownArgs.has(index) ? word + UNKNOWN : word));
  const { globals, rest } = splitGitArguments(words);
  const [subcommand = 'help', ...args] = rest;
  const options = readOptions(args, valueOptions.get(subcommand) ?? getValueOptions(`git ${subcommand}`).join(' '));
  const directory = globals.values('-C').reduce(joinPath, step.cwd ?? UNKNOWN);
  const isShortened = (names = ''): boolean =>
    options.flags.some(({ name }) => name.length > 4 && ` ${names}`.includes(` ${name}`));
  return {
    ...options,
    has: (names) => options.has(names) || isShortened(names),
    step,
    subcommand,
    args,
    globals,
    directory: isKnown(directory) ? directory : undefined,
    paths: args.includes('--') ? args.slice(args.indexOf('--') + 1) : undefined,
  };
}
