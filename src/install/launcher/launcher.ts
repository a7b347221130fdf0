import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { approvalDirectory } from '../../config/approvals.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listDirectory, readJsonIfWhole, readTextIfPresent, writePrivateFile } from '../../system/files.ts';
import { displayPath, isInside, statePath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import { workerKey } from '../../warm/address.ts';
import { lastLine, launcherVersion, renderLauncher } from './launcher-script.ts';

interface Registration {
  /** What the launcher takes for this clone's git directory, the real one first. Absent for `install --user`. */
  clones?: string[];
  /** Of the real one. */
  inode?: number;
  /** The latest first. A worktree's copy can vanish with it, so earlier ones stay as stand-ins. */
  executables: string[];
}

const registrationName = 'executables.json';

function launcherPath(): string {
  return statePath('launcher');
}

/** Whether `install` has nothing to do for the launcher: it is whole, and picks this executable. */
export function isLauncherCurrent(workspace: Workspace | undefined): boolean {
  return findLauncherProblem(workspace) === undefined && readOwn(workspace)?.executables[0] === process.execPath;
}

/** Why entries and shims might not reach this workspace's executable. `install` mends each. */
export function findLauncherProblem(workspace: Workspace | undefined): string | undefined {
  const table = readTextIfPresent(tablePath());
  const registration = readOwn(workspace);
  if (!hasCurrentScript())
    return `${displayPath(launcherPath())} is ${existsSync(launcherPath()) ? 'damaged or out of date' : 'gone'}.`;
  if (!registration || !table?.endsWith(lastLine)) return `${displayPath(tablePath())} is missing or damaged.`;
  return registration.executables.some(existsSync) ? undefined : 'The executable that was installed here is gone.';
}

/** The git directory that the workspace's approvals were last used from. */
export function readRegisteredClone(workspace: Workspace): { path?: string; inode?: number } {
  const { clones, inode } = readOwn(workspace) ?? {};
  return { path: clones?.[0], inode };
}

export function listRegisteredClones(): string[] {
  return listRegistrations().flatMap(({ clones }) => clones?.[0] ?? []);
}

/** Makes this executable the one that runs the workspace's hooks. Each clone can have its own version. */
export function registerExecutable(workspace: Workspace | undefined): void {
  register(workspace, [process.execPath, ...(readOwn(workspace)?.executables ?? [])]);
  if (!hasCurrentScript()) writePrivateFile(launcherPath(), renderLauncher());
}

/** Follows a clone that has moved, and with it an executable in its `node_modules`. */
export function registerLocation(workspace: Workspace): void {
  const registration = readOwn(workspace);
  if (!registration || registration.clones?.[0] === workspace.commonDirectory) return;
  const moved = listInside(registration).map((path) => join(workspace.mainRoot, path));
  register(workspace, [...moved, ...registration.executables]);
}

function register(workspace: Workspace | undefined, executables: string[]): void {
  const registration: Registration = {
    clones: workspace && [...new Set([workspace.commonDirectory, join(workspace.mainRoot, '.git')])],
    inode: workspace?.gitDirectory ? statSync(workspace.commonDirectory).ino : undefined,
    executables: [...new Set(executables)].filter((path) => existsSync(path)),
  };
  writePrivateFile(join(approvalDirectory(workspace), registrationName), JSON.stringify(registration));
  writeExecutableTable();
}

/** A clone's own executables come first, then any other that is installed, the latest first. */
export function writeExecutableTable(): void {
  const registrations = listRegistrations();
  if (registrations.length === 0) {
    // With nothing installed, committed entries go back to doing nothing, in silence.
    for (const path of [launcherPath(), tablePath()]) rmSync(path, { force: true });
    return;
  }
  const tryEach = (paths: string[]): string =>
    paths.map((path) => `ah_executable=${quoteForShell(path)}; ah_key=${workerKey(path)}; ah_run "$@"`).join('; ');
  const byPath = registrations.flatMap(({ clones, executables }) =>
    clones ? `${clones.map(quoteForShell).join('|')}) ${tryEach(executables)} ;;` : [],
  );
  const moved = registrations.flatMap((registration) =>
    listInside(registration).map((path) => `ah_run_moved ${registration.id} ${quoteForShell(path)} "$@"`),
  );
  const all = tryEach([...new Set(registrations.flatMap(({ executables }) => executables))]);
  writePrivateFile(tablePath(), ['case $ah_clone in', ...byPath, 'esac', ...moved, all, lastLine].join('\n'));
}

/** The executables in the clone's main checkout, relative to it. */
function listInside({ clones: [clone] = [], executables }: Registration): string[] {
  if (!clone || basename(clone) !== '.git') return [];
  return executables.filter((path) => isInside(dirname(clone), path)).map((path) => relative(dirname(clone), path));
}

function listRegistrations(): (Registration & { id: string })[] {
  return listDirectory(statePath('approvals'))
    .flatMap((id) => {
      const path = statePath('approvals', id, registrationName);
      const registration = readJsonIfWhole<Registration>(path);
      return registration ? { ...registration, id, at: statSync(path).mtimeMs } : [];
    })
    .sort((a, b) => b.at - a.at);
}

function readOwn(workspace: Workspace | undefined): Registration | undefined {
  return readJsonIfWhole(join(approvalDirectory(workspace), registrationName));
}

function hasCurrentScript(): boolean {
  const installed = readTextIfPresent(launcherPath()) ?? '';
  const isNewer = Number(/launcher (\d+)/.exec(installed)?.[1]) > launcherVersion;
  return isNewer ? installed.endsWith(lastLine) : installed === renderLauncher();
}

function tablePath(): string {
  return statePath('executables');
}
