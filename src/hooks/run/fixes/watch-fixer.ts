import { listChangedSince, takeSnapshot } from '../../../git/changes/snapshot.ts';
import { debugError } from '../../../system/debug.ts';
import { type Selection, takesFiles } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { addFailure } from '../results/combine-results.ts';
import { type Fix, hasChanged, readVersions } from './file-versions.ts';

/** Runs a fixer, and adds the files that it changed to its result. Under `--check`, any change fails it. */
export async function watchFixer(
  selection: Selection,
  context: RunContext,
  run: () => Promise<ActionResult>,
): Promise<ActionResult> {
  const findFix = tryToLook(context, () => startWatching(selection, context));
  const result = await run();
  const fix = findFix && result.status !== 'cancelled' ? tryToLook(context, findFix) : undefined;
  if (!fix) return result;
  const counted = { ...result, changed: fix.changed };
  if (!context.failsOnFix || fix.changed.length === 0) return counted;
  const diff = (await import('./render-fix.ts')).renderFix(fix, context);
  const whereabouts = context.workspace.standsFor ? '' : ' Its changes are in the worktree.';
  const advice = `Under --check, a fixer must find nothing to change.${whereabouts}\n`;
  return addFailure(counted, 'fails --check', diff + advice);
}

/** Notes how the files are now, and gives the function that finds what has changed since. */
function startWatching(
  { hook, files }: Selection,
  { event, workspace, env, failsOnFix = false }: RunContext,
): () => Fix {
  const { root, gitDirectory } = workspace;
  // A program may write files that it was not given, and finding those takes two calls of `git status`. So that is done
  // only under --check, or on a git event for a fixer without {files}.
  const isOnGit = event.provider === 'git' || event.provider === 'manual';
  const looksAround = hook.check === undefined && (failsOnFix || (!takesFiles(hook) && isOnGit));
  const snapshot = gitDirectory && looksAround ? takeSnapshot(root, env) : undefined;
  const dirty = snapshot?.dirty.map(([path]) => path) ?? [];
  const before = readVersions(root, new Set([...files, ...dirty]), { hashesLargeFiles: failsOnFix });
  return () => {
    const rewritten = [...before].filter(([path, version]) => hasChanged(root, path, version)).map(([path]) => path);
    const others = snapshot ? listChangedSince(root, snapshot, takeSnapshot(root, env), env) : [];
    const changed = [...rewritten, ...others.filter((path) => !before.has(path))].sort();
    return { changed, before, head: snapshot?.head };
  };
}

/** Lets an error through only under `--check`. Otherwise it costs the count, which is no reason to stop a commit. */
function tryToLook<Value>({ failsOnFix }: RunContext, look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (failsOnFix) throw error;
    debugError("looking for a fixer's changes", error);
    return undefined;
  }
}
