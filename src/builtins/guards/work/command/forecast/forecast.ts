// A model of the worktrees and refs that a script touches. Its steps are played on the model, and what the model no
// longer holds at the end is what the script would lose. Each part is read from git when a step first needs it.
import { tryGit } from '../../../../../git/run-git.ts';
import type { Workspace } from '../../../../../git/workspace.ts';
import type { Step } from '../../../../../shell/effects/step.ts';
import type { GuardCall } from '../../../../guard.ts';
import type { WorkFile } from '../../save-work.ts';

export interface Forecast {
  call: GuardCall;
  /** The steps played so far, with the present one last. */
  played: Step[];
  isLastStep: boolean;
  /** By root. */
  trees: Map<string, Tree>;
  /** By common directory. */
  clones: Map<string, Clone>;
  /** The folders that the script creates. */
  made: string[];
  madeRepositories: string[];
  /** The script's own copies of files, each at a real path. */
  copies: { path: string; versions: Version[] }[];
  /** Each version that a step removed from some place, and how it was last removed. */
  removed: Map<Version, Manner>;
  /** Versions that a step may or may not remove. They are only saved. */
  doubtful: Version[];
  /** Sentences on losses that no checkpoint makes up for. */
  dangers: Set<string>;
}

/**
 * - `discard`: along with whatever else was there.
 * - `named`: the command deletes or replaces this one file, by its name.
 * - `rewrite`: it writes a new text to it, which is how agents edit.
 */
export type Manner = 'discard' | 'named' | 'rewrite';

/** A worktree, or a plain folder. */
export interface Tree {
  forecast: Forecast;
  workspace: Workspace;
  /** Set where the command names its git directory. */
  env?: NodeJS.ProcessEnv;
  entries?: Map<string, Entry>;
  /** The cache of `listTracked`: null once git has listed some paths, and every path in the index once it has listed all. */
  tracked?: Set<string> | null;
  /** The key in `Clone.refs` of what HEAD points to. */
  head?: string;
}

/** One content of one file. Two places hold the same content if they hold the same object. */
export interface Version {
  /** Known only for a staged one. */
  id?: string;
  /** Absent if it is no one's work: git can bring it back, or the script writes it. */
  of?: { tree: Tree; file: WorkFile; isIgnored?: boolean };
}

/** What each place holds of a file that is not simply as in HEAD. */
export interface Entry {
  path: string;
  head?: Version;
  index?: Version;
  disk?: Version;
  isConflicted?: boolean;
  isIgnored?: boolean;
}

export interface Clone {
  /** A worktree in which to ask git about it. */
  tree: Tree;
  refs?: Map<string, Tip>;
  stashes?: Stash[];
  dropped: DroppedTip[];
}

/** Where a ref points. */
export interface Tip {
  /** The real commit, and then those that the script merges into it. */
  ids: string[];
  /** What each of the script's commits on top of that holds, oldest first. */
  commits: Version[][];
}

export interface DroppedTip {
  id: string;
  ref: string;
  /** It goes from the remote, so only the remote's other branches make up for it. */
  isRemote?: boolean;
}

/** Only a real stash has an `id`. Its `entries` are read when it is applied. */
export interface Stash {
  id?: string;
  title: string;
  entries: Entry[];
  isApplied?: boolean;
}

export function openTree(forecast: Forecast, workspace: Workspace, env?: NodeJS.ProcessEnv): Tree {
  const tree = forecast.trees.get(workspace.root) ?? { forecast, workspace, env };
  forecast.trees.set(workspace.root, tree);
  return tree;
}

export function openClone(tree: Tree): Clone {
  const { forecast, workspace } = tree;
  const clone = forecast.clones.get(workspace.commonDirectory) ?? { tree, dropped: [] };
  forecast.clones.set(workspace.commonDirectory, clone);
  return clone;
}

export function noteRemoved({ removed }: Forecast, versions: readonly (Version | undefined)[], manner: Manner): void {
  for (const version of versions) if (version?.of) removed.set(version, manner);
}

/** Git's output, or undefined if it fails. It never fetches what a partial clone lacks, and throws if git is slow. */
export function askGit(tree: Tree, args: readonly string[], input?: string, cwd?: string): string | undefined {
  const env = { ...(tree.env ?? process.env), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  const { ok, stdout } = tryGit(args, { cwd: cwd ?? tree.workspace.root, env, input, timeoutMs: 10_000 });
  return ok ? stdout.toString() : undefined;
}

/** The records of git's output: its lines, or with `-z` what is between NULs. */
export function listFromGit(tree: Tree, args: readonly string[], input?: string): string[] {
  return (askGit(tree, args, input) ?? '').split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
}
