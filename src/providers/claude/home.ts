import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

/** The variables that say where Claude keeps its sessions and settings. */
export const placeVariables = ['HOME', 'CLAUDE_CONFIG_DIR'];

export function claudeHome(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homeDirectory(), '.claude'));
}
