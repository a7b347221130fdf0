import { join, resolve } from 'node:path';
import { resolveRealPath } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';

/** The variables that say where Codex keeps its sessions and settings. */
export const placeVariables = ['HOME', 'CODEX_HOME'];

/** Codex's directory, spelled as in its trust keys: it resolves symlinks in CODEX_HOME, but not in HOME. */
export function codexHome(): string {
  const { CODEX_HOME } = process.env;
  return CODEX_HOME ? resolveRealPath(resolve(CODEX_HOME)) : join(homeDirectory(), '.codex');
}

export function userConfigPath(): string {
  return join(codexHome(), 'config.toml');
}

export function projectConfigPath(folder: string): string {
  return join(folder, '.codex', 'config.toml');
}

/** A checkout's hooks file, or without a root the user's. */
export function hooksPath(root: string | undefined): string {
  return join(root === undefined ? codexHome() : join(root, '.codex'), 'hooks.json');
}
