// What the built-in checks of an event find in its files, from one reading of each.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { inspectFiles, type Scan, type Source } from '../../../builtins/checks/inspect/inspect-files.ts';
import { openRepository } from '../../../builtins/checks/inspect/repository.ts';
import { rules } from '../../../builtins/checks/rules/rules.ts';
import { withDefaults } from '../../../builtins/run-guard.ts';
import type { ConfiguredHook } from '../../../config/config.ts';
import { createLinkTest, isMisdecoded } from '../../../git/changes/file-names.ts';
import { exportStagedFiles, type StagedChanges } from '../../../git/changes/staged-changes.ts';
import type { Worktree } from '../../../git/workspace.ts';
import { makeScratchFolder } from '../../../system/process/scratch.ts';
import { readGuardSettings } from '../../match/guard-settings.ts';
import type { Selection } from '../../match/select-hooks.ts';

export async function takeScan(selections: readonly Selection[], source: Source): Promise<Scan> {
  const { repository } = source;
  const inspections: Scan['inspections'] = new Map();
  for (const { hook, files: paths } of selections) {
    if (hook.check === undefined) continue;
    const { options, filter } = readGuardSettings(hook, repository.root);
    const rule = await rules[hook.check]?.({ repository, paths, filter, options: withDefaults(hook.check, options) });
    if (rule) inspections.set(hook, { rule, paths, problems: new Map(), skipped: new Map() });
  }
  await inspectFiles([...inspections.values()], source);
  return { inspections, source: { ...source, copies: undefined } };
}

/** The files that a check will rewrite. It only reports one behind a symlink, or one that git could not be told of. */
export function listFilesToFix({ inspections, source }: Scan, hook: ConfiguredHook): string[] {
  const inspection = inspections.get(hook);
  if (!hook.fix || !inspection?.rule.fix) return [];
  const { root } = source.repository;
  const isLinked = createLinkTest(root);
  return [...inspection.problems.keys()].filter((path) => !isMisdecoded(root, path) && !isLinked(dirname(path)));
}

/**
 * Scans what is staged while nothing is hidden: a partly staged file is read from a copy. Each check comes back with
 * the scan, and with the files that it will rewrite.
 */
export async function scanStaged(
  selections: readonly Selection[],
  workspace: Worktree,
  staged: StagedChanges,
  signal: AbortSignal,
): Promise<Selection[]> {
  const checked = new Set(
    staged.partial.length > 0 ? selections.flatMap(({ hook, files }) => (hook.check ? files : [])) : [],
  );
  const partial = staged.partial.filter((path) => checked.has(path));
  const folder = partial.length > 0 ? makeScratchFolder() : undefined;
  try {
    if (folder) await exportStagedFiles(workspace.root, { ...staged, partial }, folder);
    const copies = new Map(partial.map((path) => [path, `${folder}/${path}`]));
    const repository = openRepository(workspace, process.env, staged.listIndexed);
    const scan = await takeScan(selections, { repository, copies, skipsIgnored: false, signal });
    return selections.map((selection) =>
      selection.hook.check ? { ...selection, scan, toFix: listFilesToFix(scan, selection.hook) } : selection,
    );
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
