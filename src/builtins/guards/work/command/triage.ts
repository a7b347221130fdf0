// Tells, from a step's words and a look at the disk, whether it is worth asking git what it would lose.
import { join, resolve } from 'node:path';
import { findWorktree } from '../../../../git/workspace.ts';
import type { FileEffect, Step } from '../../../../shell/effects/step.ts';
import { inspect } from '../../../../shell/programs/disk.ts';
import { isKnown } from '../../../../shell/programs/words.ts';
import { indexByName } from '../../../../shell/syntax/programs.ts';
import { readRegularFile } from '../../../../system/files.ts';
import { isInside } from '../../../../system/paths.ts';
import { type GitCall, readGitCall } from './git-call.ts';
import { isTemporaryPath, locateEffect } from './places.ts';
import { findUndoSource } from './steps/git-output.ts';

type Test = (git: GitCall, script: readonly Step[]) => boolean;

const given =
  (names: string): Test =>
  (git) =>
    git.has(names);
const doing =
  (actions: RegExp): Test =>
  (git) =>
    actions.test(git.operands[0] ?? '');

/** When each subcommand can lose something. One that is in neither list may be an alias. */
const risks = indexByName<Test>({
  'restore, update-ref, filter-branch, filter-repo': () => true,
  'clean, prune': (git) => !git.has('-n --dry-run'),
  reset: (git) => !git.has('--soft'),
  checkout: (git, script) => git.has('-f --force -B') || namesPaths(git, script) || isDetached(git),
  switch: (git) => git.has('-f --force --discard-changes -C --force-create') || isDetached(git),
  'rm, tag, checkout-index': given('-f --force -d --delete'),
  branch: given('-D -M -C -f --force'),
  'merge, rebase, cherry-pick, revert, am': given('--abort --skip'),
  'read-tree': given('--reset'),
  fetch: (git) =>
    git.operands.slice(1).some((word) => word.includes(':') && (word.startsWith('+') || git.has('-f --force'))),
  gc: given('--prune'),
  push: (git) => git.has('-f --force -d --delete --mirror --prune') || git.operands.some((word) => /^[+:]/.test(word)),
  stash: doing(/^(?:drop|clear)$/),
  reflog: doing(/^(?:expire|delete|drop)$/),
  worktree: doing(/^remove$/),
  submodule: (git) => git.has('-f --force') || git.operands[0] === 'foreach',
});
const harmlessSubcommands = new Set(
  (
    'add apply archive bisect blame bundle cat-file check-attr check-ignore cherry clone commit config count-objects ' +
    'describe diff diff-files diff-index diff-tree for-each-ref format-patch fsck grep hash-object help init lfs ' +
    'log ls-files ls-remote ls-tree maintenance merge-base merge-tree mv name-rev notes pull range-diff remote ' +
    'rev-list rev-parse shortlog show show-branch show-ref sparse-checkout status symbolic-ref update-index version'
  ).split(' '),
);

/** The steps up to the last that may lose work; none for an ordinary script. `root` is that of the session's workspace. */
export function selectSteps(script: readonly Step[], root: string): Step[] {
  // What a step deletes may be something that the script moves there first, or a patch that it saves.
  const moves = script.some(
    ({ program, args, effects }) =>
      program === 'mv' || (program === 'git' && args[0] === 'diff' && effects.some(({ kind }) => kind === 'overwrite')),
  );
  const mayLoseWork = (step: Step): boolean =>
    step.effects.some((effect) => (moves && effect.kind === 'delete') || mayDestroy(effect, step, root)) ||
    (step.program === 'git' && isRisky(readGitCall(step), script)) ||
    findUndoSource(step, script) !== undefined;
  return script.slice(0, script.findLastIndex(mayLoseWork) + 1);
}

export function isRisky(git: GitCall, script: readonly Step[]): boolean {
  if (git.has('-h --help')) return false;
  return risks.get(git.subcommand)?.(git, script) ?? mayBeAlias(git);
}

export function mayBeAlias({ subcommand }: GitCall): boolean {
  return !risks.has(subcommand) && !harmlessSubcommands.has(subcommand);
}

/** Whether `git checkout` may be given files. An unknown word is a branch, unless the script lists files. */
export function namesPaths({ operands, paths, directory, has }: GitCall, script: readonly Step[]): boolean {
  if (paths?.length || operands.length > 1 || has('-p --patch --pathspec-from-file')) return true;
  const [word] = operands;
  if (word === undefined || has('-b -B --orphan')) return false;
  if (!isKnown(word)) return script.some(listsFiles);
  return /^[:.]|[*?[]/.test(word) || inspect(resolve(directory ?? '/', word)) !== undefined;
}

export function listsFiles({ program, args }: Step): boolean {
  return /^(?:find|fd|ls|rg)$/.test(program) || (program === 'git' && /^(?:diff|ls-files|status)/.test(args[0] ?? ''));
}

/** Leaving a detached HEAD can leave commits behind. */
function isDetached({ directory }: GitCall): boolean {
  const gitDirectory = directory && findWorktree(directory)?.gitDirectory;
  return Boolean(gitDirectory && readRegularFile(join(gitDirectory, 'HEAD'))?.startsWith('ref:') === false);
}

function mayDestroy(effect: FileEffect, step: Step, root: string): boolean {
  const isDeletion = effect.kind === 'delete';
  if (!isDeletion && effect.kind !== 'overwrite') return false;
  if (effect.isTemporary) return false;
  const place = locateEffect(effect, step);
  if (!place) return isDeletion;
  if (!place.stats && !(isDeletion && effect.below && !isInside(root, place.path))) return false;
  if (!isDeletion && (effect.path === undefined || (!effect.below && !place.stats?.size))) return false;
  return !isTemporaryPath(place.path, root, effect);
}
