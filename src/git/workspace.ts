import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listDirectory, readTextIfPresent, resolveRealPath, unlessMissing } from '../system/files.ts';

/** A git worktree, or a plain folder that has hooks for agents. All paths are real paths. */
export interface Workspace {
  root: string;
  /** This worktree's own git directory; undefined for a plain folder. */
  gitDirectory: string | undefined;
  /** Shared by all worktrees of a clone. A plain folder has the one `git init` would give it. */
  commonDirectory: string;
  /** The root of the clone's main checkout; `root` where that cannot be told. */
  mainRoot: string;
  /** For a scratch checkout: the root of the worktree that it stands in for. */
  standsFor?: string;
}

/** The part of a workspace that work on its index needs. Only one that git manages has it. */
export interface Worktree {
  root: string;
  gitDirectory: string;
}

/** The worktree that holds a path. It reads git's files directly, because starting git would slow every tool call. */
export function findWorktree(path: string): Workspace | undefined {
  for (const workspace of enclosingWorkspaces(path)) if (workspace.gitDirectory) return workspace;
  return undefined;
}

/** Every directory from this path upwards, seen as a workspace. */
export function* enclosingWorkspaces(path: string): Generator<Workspace> {
  for (let directory = resolveRealPath(resolve(path)); ; directory = dirname(directory)) {
    yield workspaceAt(directory);
    if (directory === dirname(directory)) return;
  }
}

export function workspaceAt(root: string, gitDirectory = findGitDirectory(root)): Workspace {
  if (!gitDirectory) return { root, gitDirectory, commonDirectory: join(root, '.git'), mainRoot: root };
  const pointer = readTextIfPresent(join(gitDirectory, 'commondir'))?.trimEnd();
  const commonDirectory = pointer ? resolveRealPath(resolve(gitDirectory, pointer)) : gitDirectory;
  const mainRoot = pointer && basename(commonDirectory) === '.git' ? dirname(commonDirectory) : root;
  return { root, gitDirectory, commonDirectory, mainRoot };
}

/** The roots of a clone's worktrees, from git's own files. One may have been removed since. */
export function listWorktreeRoots(commonDirectory: string): string[] {
  const folder = join(commonDirectory, 'worktrees');
  const linked = listDirectory(folder).flatMap((name) => {
    const pointer = readTextIfPresent(join(folder, name, 'gitdir'))?.trimEnd();
    return pointer ? resolve(folder, name, pointer) : [];
  });
  return [commonDirectory, ...linked]
    .filter((path) => basename(path) === '.git')
    .map((path) => resolveRealPath(dirname(path)));
}

function findGitDirectory(root: string): string | undefined {
  const dotGit = join(root, '.git');
  const stats = unlessMissing(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  const target = stats.isFile()
    ? resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir: ', '').trimEnd())
    : dotGit;
  return existsSync(join(target, 'HEAD')) ? resolveRealPath(target) : undefined;
}
