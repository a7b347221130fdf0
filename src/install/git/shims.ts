import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { approvalDirectory, listApprovals } from '../../config/approvals.ts';
import type { Config } from '../../config/config.ts';
import { backupsFolder, removeIfEmpty } from '../../git/backup/ownership.ts';
import { keptFolder } from '../../git/backup/settle.ts';
import type { Workspace } from '../../git/workspace.ts';
import { gitEvents } from '../../protocol/event-names.ts';
import { readTextIfPresent, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import { type Change, mergePlans, type Plan, planEdits } from '../plan.ts';
import {
  addInclude,
  findChainedDirectory,
  isOverriddenInWorktree,
  removeInclude,
  renderIncludedFiles,
  shimsFolder,
} from './hooks-path.ts';
import { renderForwarder, renderShim } from './shim-script.ts';

// These fire many times in one command, where even an idle shell is felt.
const hotHooks = ['reference-transaction', 'post-index-change'];
const receivingHooks = ['pre-receive', 'update', 'proc-receive', 'post-receive', 'post-update', 'push-to-checkout'];
const ownFolder = dirname(shimsFolder);

/** Without a config, the shims go. */
export function planGitShims(workspace: Workspace, config: Config | undefined): Partial<Plan> {
  const include = planEdits((files) => {
    files.edit(join(workspace.commonDirectory, 'config'), (text) =>
      config ? addInclude(text ?? '') : text && removeInclude(text),
    );
    return [];
  });
  if (!config) return mergePlans([include, planRemoval(workspace)]);
  const problems = isOverriddenInWorktree(workspace)
    ? [
        'this worktree has a core.hooksPath of its own, so git will not run our hooks in it. Move it to the repository: `git config --worktree --unset core.hooksPath`, then `git config core.hooksPath <directory>`.',
      ]
    : [];
  return mergePlans([{ changes: planFiles(workspace, config), problems }, include]);
}

/** One change for the whole folder: twenty shims are one fact to the person. */
function planFiles(workspace: Workspace, config: Config): Change[] {
  const at = (name: string): string => join(workspace.commonDirectory, name);
  const shims = renderShims(workspace, config);
  const wanted = [
    ...[...shims].map(([hook, text]) => ({ path: at(join(shimsFolder, hook)), text, mode: 0o755 })),
    ...Object.entries(renderIncludedFiles(workspace)).map(([name, text]) => ({ path: at(name), text, mode: 0o644 })),
  ];
  const outdated = wanted.filter(
    ({ path, text, mode }) => readTextIfPresent(path) !== text || (mode & ~statSync(path).mode & 0o100) !== 0,
  );
  const stale = [...hotHooks, ...receivingHooks]
    .filter((hook) => !shims.has(hook))
    .map((hook) => at(join(shimsFolder, hook)))
    .filter((path) => existsSync(path));
  if (outdated.length + stale.length === 0) return [];
  const apply = (): void => {
    mkdirSync(at(shimsFolder), { recursive: true });
    for (const { path, text, mode } of outdated) writeFileAtomically(path, text, mode);
    for (const path of stale) rmSync(path);
  };
  return [{ action: existsSync(at(shimsFolder)) ? 'update' : 'create', path: at(shimsFolder), apply }];
}

function renderShims(workspace: Workspace, config: Config): Map<string, string> {
  // A checkout can bring back any config that was approved before.
  const approved = [workspace, undefined].flatMap((location) => listApprovals(approvalDirectory(location)));
  const hooks = [...config.hooks, ...approved.flatMap((layer) => Object.values(layer.hooks ?? {}))];
  const used = new Set(hooks.flatMap(({ on = [] }) => on));
  const chained = findChainedDirectory(workspace);
  const forwarded = [...hotHooks, ...receivingHooks].filter((hook) => existsSync(join(chained, hook)));
  const own = gitEvents.filter((hook) => used.has(hook) || !hotHooks.includes(hook));
  return new Map([
    ...forwarded.map((hook) => [hook, renderForwarder(hook)] as const),
    ...own.map((hook) => [hook, renderShim(hook)] as const),
  ]);
}

function planRemoval({ commonDirectory }: Workspace): Partial<Plan> {
  const list = (directory: string): string[] =>
    (unlessMissing(() => readdirSync(directory)) ?? []).map((name) => join(directory, name));
  const folders = [commonDirectory, ...list(join(commonDirectory, 'worktrees'))].map((each) => join(each, ownFolder));
  const { work = [], ours = [] } = Object.groupBy(folders.flatMap(list), (path) =>
    path.endsWith(backupsFolder) || path.endsWith(keptFolder) ? 'work' : 'ours',
  );
  const apply = (): void => {
    for (const path of ours) rmSync(path, { recursive: true, force: true });
    for (const folder of folders) removeIfEmpty(folder);
  };
  return {
    changes: ours.length > 0 ? [{ action: 'remove', path: join(commonDirectory, shimsFolder), apply }] : [],
    notes: work.map((path) => `${displayPath(path)} holds copies of your work, and was left.`),
  };
}
