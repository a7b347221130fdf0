import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { configNames } from '../../../config/config-files.ts';
import {
  type GitPlace,
  isForeignCommit,
  listDifferences,
  listUnwatchedFiles,
  type WorktreeState,
} from '../../../git/scratch/worktree-state.ts';
import { filterFiles } from '../../match/match-files.ts';
import type { Selection } from '../../match/select-hooks.ts';
import { filterCovered } from '../cache/fingerprint.ts';

/** Where a hook runs, and so what it judges. */
export type Place =
  /** The worktree, which matches the commit in all that the hook covers. */
  | { kind: 'matching' }
  | { kind: 'scratch' }
  /** The worktree, whatever it holds. */
  | { kind: 'worktree'; reason: string };

/** Gives a function that says where a hook has to run to judge the commit. */
export function createPlaceChooser(
  git: GitPlace,
  state: WorktreeState,
  commit: string,
): (selection: Selection) => Place {
  const { head = commit } = state;
  if (head !== commit && isForeignCommit(git, commit, head, configNames.repository)) {
    return () => ({ kind: 'worktree', reason: 'that commit shares no history with it and has no agenthooks.yaml' });
  }
  const differing = head === commit ? state.changed : [...state.changed, ...listDifferences(git, head, commit)];
  let unwatched: string[] | undefined;
  return (selection) => {
    if (!coversAny(selection, differing, git.cwd)) {
      unwatched ??= listUnwatchedFiles(git);
      if (!coversAny(selection, unwatched, git.cwd)) return { kind: 'matching' };
    }
    const reason = findObstacle(selection, state, git);
    return reason ? { kind: 'worktree', reason } : { kind: 'scratch' };
  };
}

/** A submodule or a nested clone may hold any file, so only `exclude` keeps a hook from covering it. */
function coversAny(selection: Selection, paths: readonly string[], root: string): boolean {
  const folders = paths.filter((path) => path.endsWith('/')).map((path) => `${path}any`);
  return (
    filterFiles({ exclude: selection.hook.exclude }, folders, root).length > 0 ||
    filterCovered(selection, paths, root).length > 0
  );
}

/** Why a hook would not find its dependencies in another directory, if that is known. */
function findObstacle({ hook }: Selection, state: WorktreeState, { cwd, env }: GitPlace): string | undefined {
  const command = hook.run ?? '';
  if (/\byarn\b/.test(command) && state.ignored.some((path) => basename(path) === '.pnp.cjs'))
    return "Yarn's Plug'n'Play install works only there";
  const [, manager] = /\b(poetry|pipenv) run\b/.exec(command) ?? [];
  const hasEnvironment =
    env?.VIRTUAL_ENV || state.dependencies.some((path) => existsSync(join(cwd, path, 'pyvenv.cfg')));
  return manager && !hasEnvironment
    ? `${manager} keeps its environment outside the project, for that path alone`
    : undefined;
}
