// Answers a commit's tools from the cache before anything is hidden.
import { rmSync } from 'node:fs';
import type { ConfiguredHook } from '../../../../config/config.ts';
import { type Listing, startListing } from '../../../../git/changes/hash-worktree.ts';
import { exportStagedFiles, type StagedChanges } from '../../../../git/changes/staged-changes.ts';
import { pathExists } from '../../../../system/files.ts';
import { makeScratchFolder } from '../../../../system/process/scratch.ts';
import type { Selection } from '../../../match/select-hooks.ts';
import { createDiskView } from './disk-view.ts';
import { findDependencies, type Surroundings } from './keys/name-passes.ts';
import { lookUp } from './look-up.ts';

type Answers = Promise<Map<Selection, number> | undefined>;

/** Gives `answerStaged` for a commit with these hooks. Git lists the project meanwhile, if one of them will need that. */
export function prepareAnswers(
  hooks: readonly ConfiguredHook[],
  context: Surroundings,
): (selections: readonly Selection[], staged: StagedChanges) => Answers {
  const listing = hooks.some(isProjectWide) ? startListing(context.workspace.root, context.env) : undefined;
  return (selections, staged) => answerStaged(selections, staged, context, listing);
}

/**
 * Gives each of these hooks the time that it saves, if all have passed on what is staged. Otherwise it gives nothing,
 * since the one that runs may change what the others would see. A partly staged file is read from a copy.
 */
async function answerStaged(
  selections: readonly Selection[],
  staged: StagedChanges,
  context: Surroundings,
  listing: Listing | undefined,
): Answers {
  const { root } = context.workspace;
  const isOdd = (path: string): boolean => staged.links.includes(path) || !pathExists(`${root}/${path}`);
  if (process.env.AGENTHOOKS_CACHE === '0' || !selections.every(canBeAnswered) || staged.partial.some(isOdd))
    return undefined;
  const folder = staged.partial.length > 0 ? makeScratchFolder() : undefined;
  try {
    if (folder) await exportStagedFiles(root, staged, folder);
    const copies = new Map(staged.partial.map((path) => [`${root}/${path}`, `${folder}/${path}`]));
    const view = createDiskView({ root, env: context.env, unstaged: staged.unstaged, listing, copies });
    const answers = new Map<Selection, number>();
    for (const selection of selections.toSorted(
      (a, b) => Number(isProjectWide(a.hook)) - Number(isProjectWide(b.hook)),
    )) {
      const { hook, targets } = selection;
      const dependencies = findDependencies(hook);
      for (const target of targets) {
        const lookup = dependencies && (await lookUp(hook, dependencies, target, context, view));
        if (lookup?.pending.length !== 0) return undefined;
        answers.set(selection, Math.max(lookup.savedMs, answers.get(selection) ?? 0));
      }
    }
    return answers;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

function canBeAnswered({ hook, problem, misnamed }: Selection): boolean {
  return findDependencies(hook) !== undefined && hook.if === undefined && !problem && !misnamed?.length;
}

function isProjectWide(hook: ConfiguredHook): boolean {
  return findDependencies(hook)?.scope === 'project';
}
