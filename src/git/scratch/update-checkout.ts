import { existsSync, globSync, lstatSync, lutimesSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listDirectory, readJsonIfWhole, resolveRealPath } from '../../system/files.ts';
import { submoduleMode } from '../changes/changes.ts';
import { gitAsync, splitOnNul } from '../run-git.ts';
import { type Workspace, workspaceAt } from '../workspace.ts';
import {
  emptyDirectory,
  notesFolder,
  refFormat,
  toIgnoreRule,
  writeGitDirectory,
  writeIgnoreRules,
} from './borrowed-repository.ts';
import { checkedCaches } from './build-output.ts';
import { isEnvironmentFile } from './dependencies.ts';
import { type MirrorRecord, type Move, mirrorFolder } from './mirror-folder.ts';
import { listTrackedLinks, redirectTrackedLinks, removeRedirectedLinks, type TrackedLinks } from './tracked-links.ts';
import { type GitPlace, readWorktreeState, type WorktreeState } from './worktree-state.ts';

export interface CheckoutRequest {
  source: Workspace;
  commit: string;
  /** The source's own by default. */
  branch: string | undefined;
  /** Without git's repository variables. */
  env: NodeJS.ProcessEnv;
  /** A time, as `Date.now()` gives it, at which to give up. */
  deadline: number | undefined;
  /** Whether hooks last ran there on this same commit, so that what they built is still true. */
  keepsOutput?: boolean;
}

/** What a checkout was given from the worktree, by path. A link to a `.env` has an empty record. */
type Brought = Record<string, MirrorRecord>;

interface CheckedOut {
  /** What had been brought in before. */
  before: Brought;
  links: TrackedLinks;
}

const recordPath = join('.git', notesFolder, 'brought.json');
// Of git's ways to do this, only `checkout` looks at the files in parallel.
const restoreFiles = ['checkout', '--quiet', '--force', '--no-recurse-submodules'];

/**
 * The first step: makes a directory hold the commit, and nothing else that git would list. What hooks built from another
 * commit goes too, since it could stand in for a source that this one lacks.
 */
export async function checkOutCommit(root: string, request: CheckoutRequest): Promise<CheckedOut> {
  const refs = await runGit(['for-each-ref', `--format=${refFormat}`], request.source.root, request);
  const before = readJsonIfWhole<Brought>(join(root, recordPath)) ?? {};
  const isNew = listDirectory(root).length === 0;
  writeGitDirectory(root, { ...request, refs: refs.toString() });
  writeIgnoreRules(root, request.source, Object.keys(before));
  const lastLinks = removeRedirectedLinks(root);
  await runInCheckout(restoreFiles, root, request);
  const spared = [...Object.keys(before).map(toIgnoreRule), ...checkedCaches].map((rule) => `--exclude=${rule}`);
  const clean = ['clean', '-ffdq', ...(request.keepsOutput ? [] : ['-x', ...spared])];
  const [links] = await Promise.all([
    listTrackedLinks(request.commit, lastLinks, (args) => runInCheckout(args, root, request)),
    isNew ? backdateFiles(root, request) : runInCheckout(clean, root, request),
  ]);
  return { before, links };
}

/**
 * Makes the files of the last second a little older. Git cannot trust the time of a file that is as new as its index, so
 * the next push would read them all again. A new checkout has no build output that this could make look current.
 */
async function backdateFiles(root: string, request: CheckoutRequest): Promise<void> {
  const earlier = Math.floor(Date.now() / 1000) - 2;
  for (const path of splitOnNul(await runInCheckout(['ls-files', '-z'], root, request))) {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs >= (earlier + 1) * 1000) lutimesSync(join(root, path), earlier, earlier);
  }
  await runInCheckout(['update-index', '-q', '--ignore-submodules', '--refresh'], root, request);
}

/** The second step: gives the checkout the worktree's dependencies, its `.env*`, its symlinks' targets and its submodules. */
export async function completeCheckout(
  root: string,
  request: CheckoutRequest & CheckedOut & { state: WorktreeState },
  move: Move = { from: request.source.root, to: root },
): Promise<void> {
  const { source, state, commit, before } = request;
  const wanted = new Set([...state.dependencies, ...state.ignored.filter(isEnvironmentFile)]);
  const listTracked = ['--literal-pathspecs', 'ls-tree', '-z', '-t', '--name-only', commit, '--', ...wanted];
  const tracked = wanted.size > 0 ? splitOnNul(await runGit(listTracked, source.root, request)) : [];
  const brought = [...wanted.difference(new Set(tracked))].filter(
    (path) => liesIn(root, path) && existsSync(join(source.root, path)),
  );
  const stale = Object.keys(before).filter((path) => !brought.includes(path) && liesIn(root, path));
  for (const path of stale) rmSync(join(root, path), { recursive: true, force: true });
  // Check out again, since this commit may track a path that was just removed.
  if (stale.length > 0) await runInCheckout(restoreFiles, root, request);

  const after: Brought = {};
  for (const path of brought) {
    const [original, mirror] = [join(source.root, path), join(root, path)];
    mkdirSync(dirname(mirror), { recursive: true });
    if (state.dependencies.includes(path)) {
      const mirroring = { move, source: resolveRealPath(original), mirror, checkTime: () => timeLeft(request) };
      after[path] = mirrorFolder(mirroring, before[path]);
      // Remove TypeScript's build records, or it would believe that the output removed by `git clean` still exists.
      const buildNotes = request.keepsOutput ? [] : globSync('.{cache,tmp}/**/*.tsbuildinfo', { cwd: mirror });
      for (const name of buildNotes) rmSync(join(mirror, name));
    } else {
      // A link, so that no secret is stored a second time.
      rmSync(mirror, { recursive: true, force: true });
      symlinkSync(original, mirror);
      after[path] = {};
    }
  }
  if (brought.length + Object.keys(before).length > 0) {
    writeFileSync(join(root, recordPath), JSON.stringify(after));
    writeIgnoreRules(root, source, brought);
  }
  await redirectTrackedLinks({ root, source: source.root, move }, request.links, (args) =>
    runInCheckout(args, root, request),
  );
  if (existsSync(join(root, '.gitmodules'))) await checkOutSubmodules(root, request, move);
}

/** Makes each submodule that the person has checked out a scratch checkout too. */
async function checkOutSubmodules(root: string, request: CheckoutRequest, move: Move): Promise<void> {
  for (const entry of splitOnNul(await runInCheckout(['ls-files', '-z', '--stage'], root, request))) {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (mode !== submoduleMode || !existsSync(join(root, path))) continue;
    const source = workspaceAt(join(request.source.root, path));
    if (source.gitDirectory) {
      const own = { ...request, source, commit, branch: undefined };
      const checkedOut = await checkOutCommit(join(root, path), own);
      const state = await readWorktreeState(placeIn(source.root, request));
      await completeCheckout(join(root, path), { ...own, ...checkedOut, state }, move);
    } else emptyDirectory(join(root, path));
  }
}

/** Names the repository outright, since these commands discard files and must never find another. */
function runInCheckout(args: readonly string[], root: string, request: CheckoutRequest): Promise<Buffer> {
  return runGit([`--git-dir=${join(root, '.git')}`, `--work-tree=${root}`, ...args], root, request);
}

async function runGit(args: readonly string[], cwd: string, request: CheckoutRequest): Promise<Buffer> {
  return gitAsync(args, placeIn(cwd, request));
}

function placeIn(cwd: string, request: CheckoutRequest): GitPlace {
  return { cwd, env: request.env, timeoutMs: timeLeft(request) };
}

/** In milliseconds. Throws when there is none. */
function timeLeft({ deadline }: CheckoutRequest): number | undefined {
  const left = deadline === undefined ? undefined : deadline - Date.now();
  if (left !== undefined && left <= 0) throw new Error('it ran out of time');
  return left;
}

/** Whether a path is really in the checkout. The commit may have a symlink where the worktree has a folder. */
export function liesIn(root: string, path: string): boolean {
  const parent = dirname(join(root, path));
  return resolveRealPath(parent) === parent;
}
