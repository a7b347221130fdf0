import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJsonIfWhole, resolveRealPath } from '../../system/files.ts';
import { submoduleMode } from '../changes/changes.ts';
import { outputOf, splitOnNul, startGit } from '../run-git.ts';
import { type Workspace, workspaceAt } from '../workspace.ts';
import { emptyDirectory, notesFolder, writeGitDirectory } from './borrowed-repository.ts';
import { isEnvironmentFile } from './dependencies.ts';
import { type MirrorRecord, type Move, mirrorFolder } from './mirror-folder.ts';
import { type GitPlace, readWorktreeState, type WorktreeState } from './worktree-state.ts';

export interface CheckoutRequest {
  source: Workspace;
  state: WorktreeState;
  commit: string;
  branch: string | undefined;
  /** Without git's repository variables. */
  env: NodeJS.ProcessEnv;
  /** A time, as `Date.now()` gives it, at which to give up. */
  deadline: number | undefined;
}

/** What a checkout was given from the worktree, by path. A link to a `.env` has an empty record. */
type Brought = Record<string, MirrorRecord>;

/**
 * Makes a directory hold the commit and nothing else that git would list, with the worktree's dependencies and `.env*`.
 * Ignored files that hooks wrote there stay, so that the next build is quick.
 */
export async function updateCheckout(
  root: string,
  request: CheckoutRequest,
  move: Move = { from: request.source.root, to: root },
): Promise<void> {
  const { source, state, commit, branch, env, deadline } = request;
  const gitDirectory = join(root, '.git');
  const checkTime = (): void => {
    if (deadline !== undefined && Date.now() >= deadline) throw new Error('it ran out of time');
  };
  const placeIn = (cwd: string): GitPlace => {
    checkTime();
    return { cwd, env, timeoutMs: deadline && Math.max(1, deadline - Date.now()) };
  };
  const inSource = async (...args: string[]): Promise<Buffer> =>
    outputOf(args, await startGit(args, placeIn(source.root)));
  // Both are named outright, since these commands discard files and must never find another repository.
  const inCheckout = async (...args: string[]): Promise<Buffer> =>
    outputOf(args, await startGit([`--git-dir=${gitDirectory}`, `--work-tree=${root}`, ...args], placeIn(root)));

  const wanted = [...state.dependencies, ...state.ignored.filter(isEnvironmentFile)];
  const [refs, tracked] = await Promise.all([
    inSource('for-each-ref', '--format=%(objectname) %(refname)'),
    wanted.length > 0
      ? inSource('--literal-pathspecs', 'ls-tree', '-z', '-t', '--name-only', commit, '--', ...wanted)
      : undefined,
  ]);
  const brought = [...new Set(wanted).difference(new Set(tracked && splitOnNul(tracked)))];
  const recordFile = join(gitDirectory, notesFolder, 'brought.json');
  const before = readJsonIfWhole<Brought>(recordFile) ?? {};
  for (const path of Object.keys(before)) {
    if (!brought.includes(path) && liesIn(root, path)) rmSync(join(root, path), { recursive: true, force: true });
  }
  writeGitDirectory(root, { source, commit, branch, refs: refs.toString(), brought });
  await inCheckout('reset', '--quiet', '--hard', '--no-recurse-submodules', commit, '--');

  await inCheckout('clean', '-ffdq');

  const after: Brought = {};
  for (const path of brought.filter((each) => liesIn(root, each) && existsSync(join(source.root, each)))) {
    const [original, mirror] = [join(source.root, path), join(root, path)];
    mkdirSync(dirname(mirror), { recursive: true });
    if (state.dependencies.includes(path)) {
      after[path] = mirrorFolder({ move, source: resolveRealPath(original), mirror, checkTime }, before[path]);
    } else {
      // A link, so that no secret is stored a second time.
      rmSync(mirror, { recursive: true, force: true });
      symlinkSync(original, mirror);
      after[path] = {};
    }
  }
  writeFileSync(recordFile, JSON.stringify(after));

  if (!existsSync(join(root, '.gitmodules'))) return;
  for (const entry of splitOnNul(await inCheckout('ls-files', '-z', '--stage'))) {
    const [, mode, id = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (mode !== submoduleMode || !existsSync(join(root, path))) continue;
    const submodule = workspaceAt(join(source.root, path));
    if (submodule.gitDirectory) {
      const own = { source: submodule, state: await readWorktreeState(placeIn(submodule.root)), commit: id };
      await updateCheckout(join(root, path), { ...request, ...own, branch: undefined }, move);
    } else emptyDirectory(join(root, path));
  }
}

/** Whether a path is really in the checkout. The commit may have a symlink where the worktree has a folder. */
function liesIn(root: string, path: string): boolean {
  const parent = dirname(join(root, path));
  return resolveRealPath(parent) === parent;
}
