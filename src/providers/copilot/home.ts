import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

/** The variables that say where Copilot keeps its sessions and settings. */
export const placeVariables = ['HOME', 'COPILOT_HOME'];

export function copilotHome(): string {
  return resolve(process.env.COPILOT_HOME || join(homeDirectory(), '.copilot'));
}
