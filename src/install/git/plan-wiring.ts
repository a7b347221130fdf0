// Plans the changes that make git run our hooks beside everyone else's, or that undo them.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { approvalDirectory, listApprovals } from '../../config/approvals.ts';
import { legacyPathFile } from '../../config/clone-identity.ts';
import type { Config } from '../../config/config.ts';
import { backupsFolder, removeIfEmpty } from '../../git/backup/ownership.ts';
import { keptFolder } from '../../git/backup/settle.ts';
import type { Workspace } from '../../git/workspace.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import { describeError } from '../../system/errors.ts';
import { listDirectory, readTextIfPresent, resolveRealPath } from '../../system/files.ts';
import { displayPath, isInside } from '../../system/paths.ts';
import type { FileChange, Plan } from '../plan.ts';
import { allHooks, chooseShims, needsOwnDirectory, takesPushes, usesLefthook } from './choose-shims.ts';
import { ownHomePath, renderOwnHome, staysWired } from './homes.ts';
import { type HookFiles, openHookFiles } from './hook-files.ts';
import {
  addInclude,
  findTheirDirectory,
  type HooksPathSettings,
  includedFile,
  ownHooksFolder,
  placesFolder,
  readHooksPath,
  relativePathFile,
  removeInclude,
  renderIncludedFiles,
} from './hooks-path.ts';
import { whileLocked } from './lock.ts';
import { chainedSuffix, renderShim } from './shim-script.ts';
import {
  admitHook,
  type HooksDirectory,
  hasBeenWired,
  isInPlace,
  isLinked,
  linkNeighbours,
  listNeighbours,
  setAside,
  unwireHook,
  wireHook,
} from './slots.ts';

export interface WiringPlan extends Plan {
  /** The hooks that git would not have brought to us. */
  unwired: string[];
  /** The shims go from git's own directory to ours, or back. */
  movesShims?: boolean;
  /** The wiring holds for as long as these stay as they are. */
  watched: string[];
}

/** Git's own hooks directory and ours, of which one holds the shims. */
interface Layout {
  workspace: Workspace;
  settings: HooksPathSettings;
  files: HookFiles;
  gits: HooksDirectory;
  ours: HooksDirectory;
  notes: string[];
}

const ownFolder = dirname(ownHooksFolder);

/** Without a config, the wiring goes. `isUnasked` is for a caller that may lack the variables of the person's shell. */
export function planGitWiring(workspace: Workspace, config: Config | undefined, isUnasked = false): WiringPlan {
  try {
    const { files, hooksPath, ...plan } = arrange(workspace, config, isUnasked);
    // Another process may have got there first, so the steps are worked out again under the lock.
    const apply = (): void => {
      whileLocked(workspace, () => {
        for (const step of arrange(workspace, config, isUnasked).files.steps) step();
      });
      tidy(workspace);
    };
    const changes: FileChange[] = [];
    const action = !existsSync(hooksPath) ? 'create' : files.read(hooksPath) ? 'update' : 'remove';
    if (files.steps.length > 0) changes.push({ action, path: hooksPath, apply });
    const configPath = locateConfig(workspace);
    if (files.read(configPath)?.text !== openHookFiles().read(configPath)?.text)
      changes.push({ action: 'update', path: configPath, apply });
    return { ...plan, changes, notes: changes.length > 0 ? plan.notes : [] };
  } catch (error) {
    return { changes: [], notes: [], problems: [`git's hooks: ${describeError(error)}`], unwired: [], watched: [] };
  }
}

type Arrangement = Omit<WiringPlan, 'changes'> & { files: HookFiles; hooksPath: string };

function arrange(workspace: Workspace, config: Config | undefined, isUnasked: boolean): Arrangement {
  const [files, notes] = [openHookFiles(), [] as string[]];
  const open = (folder: string): HooksDirectory => ({
    path: join(workspace.commonDirectory, folder),
    keptPath: join(workspace.commonDirectory, keptFolder, 'hooks'),
    expectsLefthook: usesLefthook(workspace),
    files,
    notes,
  });
  const layout = {
    workspace,
    settings: readHooksPath(workspace),
    files,
    notes,
    gits: open('hooks'),
    ours: open(ownHooksFolder),
  };
  return config ? wire(layout, config, isUnasked) : unwire(layout);
}

function wire(layout: Layout, config: Config, isUnasked: boolean): Arrangement {
  const { workspace, settings, files, gits, ours, notes } = layout;
  const forwards = needsOwnDirectory(workspace, settings);
  const directory = forwards ? ours : gits;
  const theirs = findTheirDirectory(workspace, settings);
  const used = listUsedEvents(workspace, config);
  const unwired = used.filter((hook) => !isInPlace(directory, hook));
  const movesShims = allHooks.some((hook) => isInPlace(forwards ? gits : ours, hook));
  const home = ownHomePath(workspace);
  files.write(home, asLatin1(renderOwnHome(settings.theirs, isUnasked ? readTextIfPresent(home) : undefined)), 0o644);
  if (!forwards) leaveOwnDirectory(layout, true);
  const slots = chooseShims(workspace, directory, used, forwards ? theirs : undefined)
    .map((request) => wireHook(directory, request.hook, renderShim(request)))
    .toArray();
  if (forwards) {
    for (const [name, text] of Object.entries(renderIncludedFiles(workspace, takesPushes(ours))))
      files.write(resolve(workspace.commonDirectory, name), asLatin1(text), 0o644);
    editConfig(layout, addInclude);
    linkTheirHelpers(layout, theirs);
    leaveDirectory(gits);
    notes.push(...describeBypassedHooks(layout, theirs));
  }
  linkNeighbours(directory);
  // Version 0.1 wrote these.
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
  return { files, hooksPath: directory.path, notes, problems, unwired, movesShims, watched };
}

/** While another home uses the clone, only this one's file goes. */
function unwire(layout: Layout): Arrangement {
  const { workspace, files, gits, ours, notes } = layout;
  const hooksPath = existsSync(ours.path) ? ours.path : gits.path;
  if (staysWired(workspace)) {
    files.remove(ownHomePath(workspace));
    notes.push(
      "Git and the agents stay wired, because this clone is also installed from another home, such as a container's. To take that out, run `agenthooks uninstall` again.",
    );
    return { files, hooksPath: ownHomePath(workspace), notes, problems: [], unwired: [], watched: [] };
  }
  leaveOwnDirectory(layout, layout.settings.theirs === undefined && !isLinked(gits));
  leaveDirectory(gits);
  for (const path of listOwnFolders(workspace).flatMap((folder) =>
    files.list(folder).map((name) => join(folder, name)),
  )) {
    if (path.endsWith(backupsFolder) || path.endsWith(keptFolder))
      notes.push(`${displayPath(path)} holds copies of your work, and was left.`);
    else if (!path.endsWith('.lock')) files.remove(path);
  }
  return { files, hooksPath, notes, problems: [], unwired: [], watched: [] };
}

function leaveDirectory(directory: HooksDirectory): void {
  if (isLinked(directory)) return;
  for (const hook of allHooks.filter((each) => hasBeenWired(directory, each))) unwireHook(directory, hook);
  linkNeighbours(directory);
}

/** A script that asks git for the hooks directory is given ours, and looks there for the files beside it. */
function linkTheirHelpers({ workspace, files, ours }: Layout, theirs: string): void {
  // A linked worktree may go at any time.
  const source = isInside(workspace.root, theirs) ? join(workspace.mainRoot, relative(workspace.root, theirs)) : theirs;
  for (const name of listNeighbours(ours, source).filter((each) => files.read(join(source, each))?.mode)) {
    const path = join(ours.path, name);
    if (files.read(path)?.mode === 0) files.remove(path);
    if (!files.read(path)) files.link(path, relative(ours.path, join(source, name)));
  }
}

/** What other tools put in our directory while git used it goes to git's own, if that is where git looks next. */
function leaveOwnDirectory(layout: Layout, usesGits: boolean): void {
  const { files, gits, ours } = layout;
  leaveDirectory(ours);
  for (const name of files.list(ours.path).sort().reverse()) {
    const [path, hook] = [join(ours.path, name), name.replace(/\.legacy$/, '')];
    if (files.read(path)?.link !== undefined && !allHooks.includes(hook)) files.remove(path);
    else if (!usesGits || !allHooks.includes(hook)) setAside(ours, path, 'it was installed among our own hooks');
    else admitHook(gits, hook, path);
  }
  editConfig(layout, removeInclude);
  removeOwnFiles(layout, [ownHooksFolder, includedFile, relativePathFile, placesFolder]);
}

function removeOwnFiles({ workspace, files }: Layout, names: readonly string[]): void {
  for (const path of names.map((name) => join(workspace.commonDirectory, name)))
    if (files.read(path)) files.remove(path);
}

/** A checkout can bring back any config that was approved before. */
function listUsedEvents(workspace: Workspace, config: Config): string[] {
  const approved = [workspace, undefined].flatMap((location) => listApprovals(approvalDirectory(location)));
  const hooks = [...config.hooks, ...approved.flatMap((layer) => Object.values(layer.hooks ?? {}))];
  return [...new Set(hooks.flatMap(({ on = [] }) => on))].filter(isGitEvent);
}

function describeBypassedHooks({ settings, files, gits }: Layout, theirs: string): string[] {
  if (resolveRealPath(theirs) === resolveRealPath(gits.path)) return [];
  const bypassed = allHooks
    .map((hook) => join(gits.path, hook))
    .filter((path) => (files.read(path)?.mode ?? 0) & 0o100);
  return bypassed.map(
    (path) =>
      `Git does not run ${displayPath(path)}, because core.hooksPath is ${settings.theirs}. To keep it, call it from agenthooks.yaml.`,
  );
}

function editConfig({ workspace, files }: Layout, edit: (text: string) => string): void {
  const path = locateConfig(workspace);
  const { text = '', mode = 0o644 } = files.read(path) ?? {};
  const edited = text === '' || text.endsWith('\n') ? edit(text) : edit(`${text}\n`).slice(0, -1);
  if (edited !== text) files.write(path, edited, mode);
}

function locateConfig({ commonDirectory }: Workspace): string {
  return resolveRealPath(join(commonDirectory, 'config'));
}

function listOwnFolders({ commonDirectory }: Workspace): string[] {
  const worktrees = join(commonDirectory, 'worktrees');
  return [commonDirectory, ...listDirectory(worktrees).map((name) => join(worktrees, name))].map((each) =>
    join(each, ownFolder),
  );
}

function tidy(workspace: Workspace): void {
  const chained = ['hooks', ownHooksFolder].map((name) => join(workspace.commonDirectory, name + chainedSuffix));
  for (const directory of [...chained, ...listOwnFolders(workspace)]) removeIfEmpty(directory);
}

function asLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}
