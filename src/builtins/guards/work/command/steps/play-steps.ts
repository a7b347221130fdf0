// Plays a script's steps on the forecast: each one's effects on files, and for git what its subcommand does.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { findWorktree, workspaceAt } from '../../../../../git/workspace.ts';
import { analyzeScript } from '../../../../../shell/effects/analyze-script.ts';
import type { Step } from '../../../../../shell/effects/step.ts';
import { isKnown } from '../../../../../shell/programs/words.ts';
import { indexByName } from '../../../../../shell/syntax/programs.ts';
import { isInside } from '../../../../../system/paths.ts';
import { quoteForShell } from '../../../../../system/text.ts';
import { askGit, type Forecast, openTree, type Tree } from '../forecast/forecast.ts';
import { type GitCall, readGitCall } from '../git-call.ts';
import { toRealPath } from '../places.ts';
import { isRisky, mayBeAlias } from '../triage.ts';
import { playAdd, playCheckoutIndex, playClean, playReadTree, playRemove, playRestore } from './git-files.ts';
import { playCheckout, playCommit, playOperation, playReset, playSwitch } from './git-head.ts';
import { findUndoSource } from './git-output.ts';
import { playApply, playDiff, playUndo } from './git-patches.ts';
import {
  playBranch,
  playFetch,
  playFilter,
  playPrune,
  playPush,
  playReflog,
  playTag,
  playUpdateRef,
} from './git-refs.ts';
import { playStash } from './git-stash.ts';
import { listSubmodules, playSubmodule, playWorktree } from './git-worktrees.ts';
import { noteMade, playFiles } from './play-files.ts';

const subcommands = indexByName<(tree: Tree, git: GitCall) => void>({
  add: playAdd,
  apply: playApply,
  branch: playBranch,
  checkout: playCheckout,
  'checkout-index': playCheckoutIndex,
  clean: playClean,
  commit: playCommit,
  diff: playDiff,
  fetch: playFetch,
  'filter-branch, filter-repo': playFilter,
  'gc, prune': playPrune,
  'merge, rebase, cherry-pick, revert, am': playOperation,
  'read-tree': playReadTree,
  reflog: playReflog,
  reset: playReset,
  restore: playRestore,
  rm: playRemove,
  stash: playStash,
  submodule: playSubmodule,
  switch: playSwitch,
  tag: playTag,
  'update-ref': playUpdateRef,
  worktree: playWorktree,
});
const deepestAlias = 5;

/** `depth` counts the aliases and the like that led here. */
export function playSteps(forecast: Forecast, steps: readonly Step[], depth = 0): void {
  for (const step of steps) {
    forecast.played.push(step);
    forecast.isLastStep = depth === 0 && step === steps.at(-1);
    playFiles(forecast, step);
    const source = findUndoSource(step, steps);
    const tree = source && findTree(forecast, source);
    if (source && tree) playUndo(tree, source);
    if (step.program === 'git' && depth <= deepestAlias) playGit(forecast, readGitCall(step), depth);
  }
}

function playGit(forecast: Forecast, git: GitCall, depth: number): void {
  const { subcommand, operands, directory, step } = git;
  if (git.has('-h --help')) return;
  const tree = findTree(forecast, git);
  const playText = (text: string, cwd: string): void => playSteps(forecast, analyzeScript(text, cwd).steps, depth + 1);
  if (subcommand === 'push') playPush(forecast, tree, git);
  else if (/^(?:clone|init)$/.test(subcommand) || (subcommand === 'worktree' && operands[0] === 'add'))
    noteRepository(forecast, git);
  else if (!tree) {
    const isTemporary = step.isInTemporary || git.globals.values('-C')[0]?.startsWith('$(mktemp)');
    if (!directory && !isTemporary && subcommands.has(subcommand) && isRisky(git, forecast.played))
      forecast.dangers.add(
        `This runs \`git ${subcommand}\` in a folder that cannot be worked out. Write its path out.`,
      );
  } else if (mayBeAlias(git)) {
    const alias = readAlias(tree, git);
    const words = git.args.map((word) => (isKnown(word) ? quoteForShell(word) : '"$(unknown)"')).join(' ');
    if (alias?.startsWith('!')) playText(`${alias.slice(1)} ${words}`, tree.workspace.root);
    else if (alias) playText(`git ${alias} ${words}`, directory ?? tree.workspace.root);
  } else if (subcommand === 'submodule' && operands[0] === 'foreach') {
    const command = git.args.slice(git.args.indexOf(operands[1] ?? '')).join(' ');
    for (const { workspace } of listSubmodules(tree, git.has('--recursive'))) playText(command, workspace.root);
  } else {
    subcommands.get(subcommand)?.(tree, git);
    if (git.has('--recurse-submodules') && git.has('--hard -f --force --discard-changes'))
      for (const { workspace } of listSubmodules(tree, true)) playText('git reset --hard', workspace.root);
  }
}

/** The worktree that git would act on. There is none in a repository that the script itself makes. */
function findTree(forecast: Forecast, { directory, globals, step }: GitCall): Tree | undefined {
  if (directory === undefined) return undefined;
  const here = toRealPath(directory);
  if (forecast.madeRepositories.some((made) => isInside(made, here))) return undefined;
  const readPath = (option: string, name: string): string | undefined => {
    const variable = step.variables.get(name);
    const path = globals.values(option)[0] ?? (typeof variable === 'object' ? variable.value : undefined);
    return path && toRealPath(resolve(here, path));
  };
  const [named, root] = [readPath('--git-dir', 'GIT_DIR'), readPath('--work-tree', 'GIT_WORK_TREE')];
  const found = findWorktree(here);
  const gitDirectory = named ?? found?.gitDirectory;
  if (!gitDirectory || !existsSync(gitDirectory)) return undefined;
  if (found && !named && !root) return openTree(forecast, found);
  const env = { ...process.env, GIT_DIR: gitDirectory, GIT_WORK_TREE: root ?? here };
  return openTree(forecast, workspaceAt(env.GIT_WORK_TREE, gitDirectory), env);
}

/** Any operand may be the new folder, and only one that does not exist yet counts. */
function noteRepository(forecast: Forecast, { subcommand, operands, directory }: GitCall): void {
  if (directory === undefined) return;
  const implied = subcommand === 'clone' ? basename(operands.at(-1) ?? '', '.git') : '.';
  const paths = [...operands, implied].map((word) => toRealPath(resolve(directory, word)));
  forecast.madeRepositories.push(...paths.filter((path) => !existsSync(path)));
  noteMade(forecast, paths);
}

function readAlias(tree: Tree, { subcommand, globals }: GitCall): string | undefined {
  const key = `alias.${subcommand}`;
  const given = globals.values('-c').findLast((setting) => setting.startsWith(`${key}=`));
  return given?.slice(key.length + 1) ?? askGit(tree, ['config', '--get', key])?.trim();
}
