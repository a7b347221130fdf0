// Finds which of the built-in tools a project uses, and where.
import { tools } from '../../../builtins/tools/table.ts';
import { roles, type Tool } from '../../../builtins/tools/tool.ts';
import type { DraftHook } from '../draft/draft.ts';
import { hasAbove, inDirectories, keepOutermost } from './directories.ts';
import { canRun, isOnPath } from './programs.ts';
import { dependsOn, findDirectories, type Project } from './project.ts';
import { findEnvironment, findPythonPrefix, placePythonProgram } from './python.ts';

export function detectTools(project: Project): DraftHook[] {
  const places = new Map(Object.entries(tools).map(([name, tool]) => [name, placeTool(project, tool)]));
  return Object.entries(tools).flatMap(([name, tool]) => {
    const directories = places.get(name) ?? [];
    if (directories.length === 0 || places.get(tool.found.yieldsTo ?? '')?.length) return [];
    const prefix = findPrefix(project, tool, directories);
    return {
      name,
      isBuiltin: true,
      on: roles[tool.role].on,
      ...inDirectories(directories),
      run: prefix ? tool.run.replace(new RegExp(`(?<=^|then |else )${tool.program} `, 'g'), `${prefix}$&`) : undefined,
      missing: prefix === undefined ? tool.program : undefined,
    };
  });
}

/** The directories in which a tool runs. None if the project does not use it. */
function placeTool(project: Project, { program, found: { npm, python, marker, beside } }: Tool): string[] {
  if (python) return placePythonProgram(project, program);
  const users = npm ? [...project.manifests].flatMap(([at, each]) => (dependsOn(each, npm) ? at : [])) : ['.'];
  if (!marker || users.length === 0) return keepOutermost(users);
  const marked = findDirectories(project, marker);
  if (beside === 'each' || marked.length === 0) return marked;
  if (beside !== 'package') return beside ? keepOutermost(marked) : ['.'];
  const packages = marked.filter((directory) => project.manifests.has(directory));
  // Leave out the root's file when packages have their own, since it is then only what they extend.
  return packages.length > 1 ? packages.filter((directory) => directory !== '.') : packages;
}

/** What goes before a tool's program to run it, or undefined if it is not installed. */
function findPrefix(project: Project, { program, found }: Tool, directories: readonly string[]): string | undefined {
  if (found.npm) {
    if (project.has('.pnp.cjs') && isOnPath('yarn')) return 'yarn run ';
    return directories.every((each) => hasAbove(project, each, `node_modules/.bin/${program}`)) ? '' : undefined;
  }
  if (found.python)
    return directories.every((each) => findEnvironment(project, each, program))
      ? ''
      : findPythonPrefix(project, program);
  return canRun(project, ...(found.probe ?? [program, '--version'])) ? '' : undefined;
}
