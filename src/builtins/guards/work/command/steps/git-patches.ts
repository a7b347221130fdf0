// Plays the commands that save uncommitted work as a patch, or undo it with git's output.
import { resolve } from 'node:path';
import { inspect } from '../../../../../shell/programs/disk.ts';
import { listEntries } from '../forecast/entries.ts';
import type { Tree } from '../forecast/forecast.ts';
import type { GitCall } from '../git-call.ts';
import { locateEffect, toRealPath } from '../places.ts';
import { overwrite } from './git-files.ts';
import { type Matcher, matchPathspecs } from './pathspecs.ts';

const plainOptions = /^--(?:binary|no-color|no-ext-diff|patch|full-index)$|^-p$/;

/** `git diff > file` is a copy. It still takes a checkpoint, since a patch may lack binary files. */
export function playDiff(tree: Tree, git: GitCall): void {
  const output = git.step.effects.find(({ kind }) => kind === 'overwrite');
  const matches = output && git.flags.every(({ name }) => plainOptions.test(name)) && matchCompared(tree, git);
  if (!matches) return;
  const versions = listEntries(tree, matches).flatMap(({ head, index, disk }) =>
    // Without a commit, the patch leaves out what is staged.
    disk && index && (git.operands[0] === 'HEAD' || index === head) ? disk : [],
  );
  tree.forecast.copies.push({ path: locateEffect(output, git.step)?.path ?? output.written, versions });
  tree.forecast.doubtful.push(...versions);
}

/** What a saved patch holds is back in the worktree, so the patch may go. */
export function playApply({ forecast, workspace }: Tree, { has, operands, directory = '/' }: GitCall): void {
  if (has('-R --reverse --check --stat')) return;
  const patches = operands.map((word) => toRealPath(resolve(directory, word)));
  for (const copy of forecast.copies) if (patches.includes(copy.path)) copy.path = workspace.root;
}

/** `source` is the `git diff` that is reversed, or the `git archive` that is unpacked. */
export function playUndo(tree: Tree, source: GitCall): void {
  const { subcommand, operands } = source;
  if (subcommand === 'archive') {
    const matches = matchPathspecs(tree, source, operands.slice(1));
    overwrite(tree, { source: operands[0], places: ['disk'], matches, isOverlay: true });
    return;
  }
  const matches = matchCompared(tree, source);
  const isFromHead = operands[0] === 'HEAD' || source.has('--cached --staged');
  if (matches) overwrite(tree, { source: isFromHead ? 'HEAD' : undefined, places: ['disk'], matches });
}

/** The files that a diff compares with HEAD or the index. Undefined if it names another commit. */
function matchCompared(tree: Tree, git: GitCall): Matcher | undefined {
  const specs = git.operands.slice(git.operands[0] === 'HEAD' ? 1 : 0);
  const isPath = (word: string): boolean =>
    Boolean(git.paths?.includes(word) || inspect(resolve(git.directory ?? '/', word)));
  return specs.every(isPath) ? matchPathspecs(tree, git, specs) : undefined;
}
