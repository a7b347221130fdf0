// Which directory the shims go in, and which hooks get one.
import { existsSync, globSync, lstatSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Workspace } from '../../git/workspace.ts';
import { isCommitGate } from '../../hooks/git/run-on-staged.ts';
import { gitEvents } from '../../protocol/event-names.ts';
import { resolveRealPath } from '../../system/files.ts';
import { hasOtherHomes } from './homes.ts';
import { type HooksPathSettings, placesFolder } from './hooks-path.ts';
import { lfsHooks, type ShimRequest } from './shim-script.ts';
import { type HooksDirectory, hasBeenWired } from './slots.ts';

// The hooks that fire many times in one command, where even an idle shell is felt.
const hotHooks = ['reference-transaction', 'post-index-change'];
const receivingHooks = ['pre-receive', 'update', 'proc-receive', 'post-receive', 'post-update', 'push-to-checkout'];
export const allHooks: readonly string[] = [...gitEvents, ...receivingHooks];
// Git runs it before a commit's hooks, so its shim notices in time when lefthook has displaced ours.
const watchingHook = 'post-index-change';

/** Whether the shims go in our directory and not in git's: when someone has sent git elsewhere, or is about to. */
export function needsOwnDirectory(workspace: Workspace, { theirs }: HooksPathSettings): boolean {
  const { commonDirectory, mainRoot } = workspace;
  const standard = join(commonDirectory, 'hooks');
  if (lstatSync(standard, { throwIfNoEntry: false })?.isDirectory() === false) return true;
  if (theirs) return !isAbsolute(theirs) || resolveRealPath(theirs) !== standard;
  // Stay in ours if another home has wired the clone that way, since its global config may set core.hooksPath.
  if (hasOtherHomes(workspace) && existsSync(join(commonDirectory, placesFolder))) return true;
  // husky sets core.hooksPath at the next `npm install`. But pre-commit and lefthook cannot be installed while we do.
  const expectsHusky = gitEvents.some((hook) => existsSync(join(mainRoot, '.husky', hook)));
  return expectsHusky && !usesLefthook(workspace) && !existsSync(join(mainRoot, '.pre-commit-config.yaml'));
}

export function takesPushes(directory: HooksDirectory): boolean {
  return receivingHooks.some((hook) => hasBeenWired(directory, hook));
}

export function usesLefthook({ mainRoot, commonDirectory }: Workspace): boolean {
  const configs = globSync('{,.,.config/}lefthook{,-local}.*', { cwd: mainRoot });
  return configs.length > 0 || existsSync(join(commonDirectory, 'info', 'lefthook.checksum'));
}

/**
 * Yields the shims to write. `theirs` is the directory that ours stands in front of, if any. A shim stays once it is
 * there, since another home may need it. Wire each before asking for the next: the last one watches the others.
 */
export function* chooseShims(
  workspace: Workspace,
  directory: HooksDirectory,
  used: readonly string[],
  theirs: string | undefined,
): Generator<ShimRequest> {
  const forwards = theirs !== undefined;
  const { read } = directory.files;
  const isFree = (hook: string): boolean => !read(join(directory.path, hook));
  const isNeeded = (hook: string): boolean => used.includes(hook) || hasBeenWired(directory, hook);
  const isRare = (hook: string): boolean => hotHooks.includes(hook) || receivingHooks.includes(hook);
  const isWanted = (hook: string): boolean => {
    if (isNeeded(hook)) return true;
    if (forwards) return !isRare(hook) || existsSync(join(theirs, hook));
    // A taken place gets a shim only if it is a link to a hook that we use: the link must move along with its target.
    if (!isFree(hook)) return used.includes(read(join(directory.path, hook))?.link?.replace(/^\.\//, '') ?? '');
    // This shim brings back the work that a killed commit had hidden, also when the next one has --no-verify. It also
    // stands in for `pre-commit` where that is someone else's.
    if (hook === 'prepare-commit-msg') return used.some(isCommitGate) || !isWanted('pre-commit');
    // `pre-commit` tells of a config that waits for approval. The git-lfs hooks after one that we hold get a shim too,
    // because `git lfs install` stops at ours.
    return (
      hook === 'pre-commit' || (lfsHooks.includes(hook) && lfsHooks.slice(0, lfsHooks.indexOf(hook)).some(isNeeded))
    );
  };
  const isWatchful = (hook: string): boolean => hook === 'pre-commit' || hook === 'prepare-commit-msg';
  const mayHaveWork = (hook: string): boolean =>
    used.includes(hook) || (!isRare(hook) && (!forwards || isWatchful(hook) || hasOtherHomes(workspace)));

  const hooks = allHooks.filter(isWanted);
  const watches =
    directory.expectsLefthook && !used.includes(watchingHook) && (isFree(watchingHook) || isNeeded(watchingHook));
  for (const hook of hooks.filter((each) => !watches || each !== watchingHook))
    yield { hook, forwards, when: mayHaveWork(hook) ? 'unless-idle' : 'never' };
  const displaced = hooks.filter((hook) => !isRare(hook) && !read(join(directory.path, `${hook}.old`)));
  if (watches && (used.length > 0 || isNeeded(watchingHook)))
    yield { hook: watchingHook, forwards, when: { displaced } };
}
