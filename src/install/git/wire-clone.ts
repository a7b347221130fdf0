import { join, resolve } from 'node:path';
import { approvalDirectory, listApprovals } from '../../config/approvals.ts';
import { legacyPathFile } from '../../config/clone-identity.ts';
import type { Config, HookSettings } from '../../config/config.ts';
import { listGitEvents } from '../../config/reviews.ts';
import type { Workspace } from '../../git/workspace.ts';
import { readTextIfPresent, resolveRealPath } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import { allHooks, chooseShims, needsOwnDirectory, takesPushes } from './choose-shims.ts';
import { ownHomePath, renderOwnHome } from './homes.ts';
import { addInclude, findTheirDirectory, renderIncludedFiles } from './hooks-path.ts';
import { type Arrangement, editGitConfig, type Layout, ownFolder, removeOwnFiles } from './layout.ts';
import { linkNeighbours, linkTheirNeighbours } from './neighbours.ts';
import { renderShim } from './shim-script.ts';
import { isInPlace } from './slots.ts';
import { leaveDirectory, leaveOwnDirectory } from './unwire-clone.ts';
import { wireHook } from './wire-hook.ts';

/** Plans the steps that put a shim on each hook that needs one, in the directory that git will use. */
export function wireClone(layout: Layout, config: Config, isMending: boolean): Arrangement {
  const { workspace, settings, files, standard, ours, notes } = layout;
  const forwards = needsOwnDirectory(workspace, settings);
  const directory = forwards ? ours : standard;
  const theirs = findTheirDirectory(workspace, settings);
  const hooks = listEverApproved(workspace, config);
  const used = [...new Set(hooks.flatMap(listGitEvents))];
  const unwired = used.filter((event) => hooks.some(({ on }) => on?.includes(event)) && !isInPlace(directory, event));
  const movesShims = allHooks.some((hook) => isInPlace(forwards ? standard : ours, hook));
  const home = ownHomePath(workspace);
  files.write(home, asLatin1(renderOwnHome(settings.theirs, isMending ? readTextIfPresent(home) : undefined)), 0o644);
  if (!forwards) leaveOwnDirectory(layout, true);
  const slots = chooseShims(workspace, directory, used, forwards ? theirs : undefined)
    .map((request) => wireHook(directory, request.hook, renderShim(request)))
    .toArray();
  if (forwards) {
    for (const [name, text] of Object.entries(renderIncludedFiles(workspace, takesPushes(ours))))
      files.write(resolve(workspace.commonDirectory, name), asLatin1(text), 0o644);
    editGitConfig(layout, addInclude);
    linkTheirNeighbours(layout, theirs);
    leaveDirectory(standard);
    notes.push(...describeBypassedHooks(layout, theirs));
  }
  linkNeighbours(directory);
  // An install by version 0.1 leaves these behind.
  removeOwnFiles(layout, [legacyPathFile, `${ownFolder}/chained-hooks-path`]);
  const isOverridden = settings.inWorktree !== undefined && settings.inWorktree !== directory.path;
  const problems = isOverridden
    ? [
        'this worktree has a core.hooksPath of its own, so git will not run our hooks in it. Move it to the repository: `git config --worktree --unset core.hooksPath`, then `git config core.hooksPath <directory>`.',
      ]
    : [];
  const others = forwards ? [theirs, join(workspace.commonDirectory, 'worktrees')] : [];
  const tops = slots.map((slot) => slot.replace(/\.legacy$/, ''));
  const watched = [...new Set([directory.path, ...slots, ...tops, ...others, ...settings.files])];
  return { hooksPath: directory.path, problems, unwired, movesShims, watched };
}

/** The hooks of this config and of every one that was approved before, since a checkout can bring those back. */
function listEverApproved(workspace: Workspace, config: Config): HookSettings[] {
  const approved = [workspace, undefined].flatMap((location) => listApprovals(approvalDirectory(location)));
  return [...config.hooks, ...approved.flatMap((layer) => Object.values(layer.hooks ?? {}))];
}

function describeBypassedHooks({ settings, files, standard }: Layout, theirs: string): string[] {
  if (resolveRealPath(theirs) === resolveRealPath(standard.path)) return [];
  const bypassed = allHooks
    .map((hook) => join(standard.path, hook))
    .filter((path) => (files.read(path)?.mode ?? 0) & 0o100);
  return bypassed.map(
    (path) =>
      `Git does not run ${displayPath(path)}, because core.hooksPath is ${settings.theirs}. To keep it, call it from agenthooks.yaml.`,
  );
}

/** The UTF-8 bytes of a text, in the form that `HookFiles` takes. */
function asLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}
