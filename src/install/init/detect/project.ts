import { existsSync, globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { git, splitOnNul } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { createPlannedFiles, type PlannedFiles } from '../../../system/edit/planned-files.ts';
import { describeError } from '../../../system/errors.ts';

export interface PackageJson {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  packageManager?: string;
  [key: string]: unknown;
}

/** What `init` knows of a folder. Paths are relative to its root, which is `.`. */
export interface Project {
  workspace: Workspace;
  files: string[];
  /** Each package.json, by its directory. */
  manifests: Map<string, PackageJson>;
  edits: PlannedFiles;
  /** For the person. */
  notes: string[];
  path(...names: string[]): string;
  has(...names: string[]): boolean;
  /** Empty for a missing file. */
  read(...names: string[]): string;
}

const foreignFolder = /(^|\/)(node_modules|vendor|third_party|target|\.?venv|(__)?fixtures(__)?|testdata)(\/|$)/;

export function openProject(workspace: Workspace): Project {
  const edits = createPlannedFiles(() => ({}));
  const path = (...names: string[]): string => join(workspace.root, ...names);
  const project: Project = {
    workspace,
    files: listFiles(workspace).filter((file) => !foreignFolder.test(file)),
    manifests: new Map(),
    edits,
    notes: [],
    path,
    has: (...names) => existsSync(path(...names)),
    read: (...names) => (edits.read(path(...names)) ?? '').replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
  };
  for (const directory of findDirectories(project, /^package\.json$/)) {
    try {
      project.manifests.set(directory, { ...JSON.parse(project.read(directory, 'package.json')) });
    } catch (error) {
      project.notes.push(`Could not read ${join(directory, 'package.json')}: ${describeError(error)}`);
    }
  }
  return project;
}

export function findFiles({ files, has }: Project, name: RegExp): string[] {
  return files.filter((file) => name.test(basename(file)) && has(file)).sort();
}

export function findDirectories(project: Project, name: RegExp): string[] {
  return [...new Set(findFiles(project, name).map(dirname))].sort();
}

export function dependsOn(manifest: PackageJson | undefined, name: string): boolean {
  return name in { ...manifest?.dependencies, ...manifest?.devDependencies };
}

/** A directory as a config's glob that matches it alone. Those have other special characters than the shell's. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!]/g, '\\$&');
}

function listFiles({ root, gitDirectory }: Workspace): string[] {
  // A plain folder may be a whole home directory, so the look into it is shallow.
  if (!gitDirectory) return globSync(['*', '.*', '*/*', '*/*/*'], { cwd: root, exclude: ['node_modules'] });
  return [...new Set(splitOnNul(git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root })))];
}
