// Steps that put what git printed back into the worktree, which discards changes as a checkout does.
import { resolve } from 'node:path';
import type { Step } from '../../../../../shell/effects/step.ts';
import { readOptions } from '../../../../../shell/programs/program-call.ts';
import { type GitCall, readGitCall } from '../git-call.ts';

/** The `git diff` that a step applies in reverse, or the `git archive` that it unpacks in place. */
export function findUndoSource(step: Step, script: readonly Step[]): GitCall | undefined {
  const { program, args, cwd = '/' } = step;
  if (program !== 'patch' && !program.endsWith('tar') && !(program === 'git' && args.includes('apply')))
    return undefined;
  const earlier = script.slice(0, script.indexOf(step));
  const printedBy = (source: Step | undefined, subcommand: string): GitCall | undefined => {
    const git = source?.program === 'git' ? readGitCall(source) : undefined;
    return git?.subcommand === subcommand ? git : undefined;
  };
  if (program.endsWith('tar')) {
    const unpacksHere = /^-?[a-z]*x/.test(args[0] ?? '') && !args.some((word) => /^(?:-C|--directory|-k$)/.test(word));
    const previous = earlier.at(-1);
    const archive = unpacksHere && previous?.cwd === cwd ? printedBy(previous, 'archive') : undefined;
    return archive?.has('--prefix -o --output') ? undefined : archive;
  }
  const { operands, has } = readOptions(args);
  if (!has('-R --reverse') || has('--check --cached --stat --dry-run')) return undefined;
  const files = [...operands.map((word) => resolve(cwd, word)), ...step.effects.map(({ path }) => path)];
  const writer = earlier.findLast(({ effects }) =>
    effects.some(({ kind, path }) => kind === 'overwrite' && files.includes(path)),
  );
  return printedBy(writer ?? earlier.at(-1), 'diff');
}
