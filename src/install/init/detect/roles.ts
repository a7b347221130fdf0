// When each kind of tool runs. The slower it is, the later.
import type { DraftSettings } from '../draft/draft.ts';
import { escapeGlob } from './project.ts';

export const formatter = { on: ['post-edit', 'pre-commit'], fix: true } satisfies DraftSettings;
/** A linter does not run after each edit, because code that is half written has unused names. */
export const linter = { on: ['stop', 'pre-commit'] } satisfies DraftSettings;
export const projectCheck = { on: ['stop', 'pre-push'], timeout: '5m' } satisfies DraftSettings;

export function inDirectories(directories: readonly string[]): DraftSettings {
  return directories.every((directory) => directory === '.') ? {} : { dir: directories.map(escapeGlob) };
}

export function keepOutermost(directories: readonly string[]): string[] {
  if (directories.includes('.')) return ['.'];
  return directories.filter((directory) => !directories.some((other) => directory.startsWith(`${other}/`)));
}
