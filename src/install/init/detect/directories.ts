import { join } from 'node:path';
import type { DraftSettings } from '../draft/draft.ts';
import { escapeGlob, type Project } from './project.ts';

export function inDirectories(directories: readonly string[]): DraftSettings {
  return directories.every((directory) => directory === '.') ? {} : { dir: directories.map(escapeGlob) };
}

export function keepOutermost(directories: readonly string[]): string[] {
  if (directories.includes('.')) return ['.'];
  return directories.filter((directory) => !directories.some((other) => directory.startsWith(`${other}/`)));
}

export function hasAbove(project: Project, directory: string, name: string): boolean {
  return project.has(directory, name) || (directory !== '.' && hasAbove(project, join(directory, '..'), name));
}
