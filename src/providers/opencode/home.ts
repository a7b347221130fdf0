import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

/** The variables that say where OpenCode keeps its sessions and settings. */
export const placeVariables = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'];

export function opencodeHome(): string {
  return resolve(process.env.XDG_CONFIG_HOME || join(homeDirectory(), '.config'), 'opencode');
}
