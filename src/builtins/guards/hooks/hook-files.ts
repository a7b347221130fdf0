// The files that decide which hooks run.
import { join, resolve } from 'node:path';
import type { Workspace } from '../../../git/workspace.ts';
import { providers } from '../../../providers/table.ts';
import { readRegularFile } from '../../../system/files.ts';
import { homeDirectory, statePath } from '../../../system/paths.ts';

export interface HookFile {
  /** Absolute. It may be a folder. */
  path: string;
  /** What it is part of, for a message. */
  role: string;
}

export function listHookFiles(workspace: Workspace): HookFile[] {
  const { root, mainRoot, commonDirectory } = workspace;
  const roots = [...new Set([root, mainRoot])];
  const inRoots = (names: readonly string[]): string[] =>
    roots.flatMap((each) => names.map((name) => join(each, name)));
  const gitHooks = [
    ...['hooks', 'hooks.chained', 'config'].map((name) => join(commonDirectory, name)),
    ...inRoots(['.husky']),
    ...readHooksPaths(workspace),
  ];
  return [
    ...gitHooks.map((path) => ({ path, role: "git's hooks" })),
    ...[statePath(), join(commonDirectory, 'agenthooks')].map((path) => ({ path, role: 'the state of agenthooks' })),
    ...providers.flatMap(({ title, hookSettings: { home, inHome, inProject } }) =>
      [...inHome.map((name) => join(home(), name)), ...inRoots(inProject)].map((path) => ({
        path,
        role: `the hook settings of ${title}`,
      })),
    ),
  ];
}

/** The clone's own `core.hooksPath`, from the file, since asking git would take a process on every edit. */
function readHooksPaths({ root, commonDirectory }: Workspace): string[] {
  const settings = readRegularFile(join(commonDirectory, 'config')) ?? '';
  return [...settings.matchAll(/^\s*hookspath\s*=\s*"?([^"\r\n;#]*[^"\s;#])/gim)]
    .map(([, path = '']) => resolve(root, path.replace(/^~(?=\/)/, homeDirectory())))
    .filter((path) => path !== root && path !== '/dev/null');
}
