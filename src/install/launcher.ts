import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory } from '../config/approvals.ts';
import type { Workspace } from '../git/workspace.ts';
import { workerKey } from '../hooks/warm/address.ts';
import { readJsonIfPresent, readTextIfPresent, unlessMissing, writePrivateFile } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { quoteForShell } from '../system/text.ts';
import { launcherScript, launcherVersion } from './launcher-script.ts';

interface Registration {
  /** What the launcher takes for this clone's git directory. Absent for `install --user`. */
  clones?: string[];
  /** The latest first. A worktree's copy can vanish with it, so earlier ones stay as stand-ins. */
  executables: string[];
}

export function launcherPath(): string {
  return statePath('launcher');
}

export function isLauncherCurrent(workspace: Workspace | undefined): boolean {
  return (
    hasCurrentScript() &&
    readJsonIfPresent<Registration>(registrationPath(workspace))?.executables[0] === process.execPath
  );
}

export function canLaunch(workspace: Workspace): boolean {
  const { executables = [] } = readJsonIfPresent<Registration>(registrationPath(workspace)) ?? {};
  return [launcherPath(), statePath('executables')].every(existsSync) && executables.some(existsSync);
}

/** Makes this executable the one that runs the workspace's hooks. Each clone can have its own version. */
export function registerExecutable(workspace: Workspace | undefined): void {
  const earlier = readJsonIfPresent<Registration>(registrationPath(workspace))?.executables ?? [];
  const registration: Registration = {
    clones: workspace && [...new Set([workspace.commonDirectory, join(workspace.mainRoot, '.git')])],
    executables: [...new Set([process.execPath, ...earlier])].filter((path) => existsSync(path)),
  };
  writePrivateFile(registrationPath(workspace), JSON.stringify(registration));
  writeExecutableTable();
  if (!hasCurrentScript()) writePrivateFile(launcherPath(), launcherScript);
}

/** A clone's own executables come first, then any other that is installed, the latest first. */
export function writeExecutableTable(): void {
  const registrations = (unlessMissing(() => readdirSync(statePath('approvals'))) ?? [])
    .map((name) => statePath('approvals', name, registrationName))
    .filter((path) => existsSync(path))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    .flatMap((path) => readJsonIfPresent<Registration>(path) ?? []);
  const tryEach = (paths: string[]): string =>
    paths.map((path) => `ah_executable=${quoteForShell(path)}; ah_key=${workerKey(path)}; ah_run "$@"`).join('; ');
  const cases = registrations.flatMap(({ clones, executables }) =>
    clones ? `${clones.map(quoteForShell).join('|')}) ${tryEach(executables)} ;;` : [],
  );
  const all = [...new Set(registrations.flatMap(({ executables }) => executables))];
  if (all.length === 0) {
    // With nothing installed, committed entries go back to doing nothing, in silence.
    for (const path of [launcherPath(), statePath('executables')]) rmSync(path, { force: true });
  } else {
    writePrivateFile(statePath('executables'), ['case $ah_clone in', ...cases, 'esac', tryEach(all), ''].join('\n'));
  }
}

function hasCurrentScript(): boolean {
  const installed = readTextIfPresent(launcherPath()) ?? '';
  return installed === launcherScript || Number(/launcher (\d+)/.exec(installed)?.[1]) > launcherVersion;
}

const registrationName = 'executables.json';

function registrationPath(workspace: Workspace | undefined): string {
  return join(approvalDirectory(workspace), registrationName);
}
