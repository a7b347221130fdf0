import { dirname } from 'node:path';
import { keepOutermost } from './directories.ts';
import { canRun } from './programs.ts';
import { findFiles, type Project } from './project.ts';

const settingsFile = /^(pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|requirements.*\.txt)$/;

export function hasPython(project: Project): boolean {
  return findFiles(project, /\.py$/).length > 0;
}

/**
 * Where a Python program runs: in the packages that name it and have it installed, or else at the root. Nowhere unless
 * the project names it, since one that is merely installed would impose its style.
 */
export function placePythonProgram(project: Project, program: string): string[] {
  if (!hasPython(project)) return [];
  const mention = new RegExp(`(^|["']|\\[(tool[.:])?)${program}([\\].=<>~!["']| *[=<>~]|$)`, 'm');
  const naming = [
    ...findFiles(project, new RegExp(`^\\.?${program}(\\.toml|\\.ini|\\.cfg)?$`)),
    ...findFiles(project, settingsFile).filter((file) => mention.test(project.read(file))),
  ];
  if (naming.length === 0) return [];
  const owners = ['.', ...new Set(naming.map(dirname))].filter((each) => findEnvironment(project, each, program));
  return owners.length > 0 ? keepOutermost(owners) : ['.'];
}

export function findEnvironment(project: Project, directory: string, program: string): string | undefined {
  return ['.venv', 'venv'].find((name) => project.has(directory, name, 'bin', program));
}

/** What goes before a program that is in none of the project's environments, or undefined if nothing runs it. */
export function findPythonPrefix(project: Project, program: string): string | undefined {
  if (project.has('poetry.lock') && canRun(project, 'poetry', 'run', program, '--version')) return 'poetry run ';
  return canRun(project, program, '--version') ? '' : undefined;
}
