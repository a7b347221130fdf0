import { resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

/** The variables that say where Gemini keeps its sessions and settings. */
export const placeVariables = ['HOME', 'GEMINI_CLI_HOME'];

export function geminiHome(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homeDirectory(), '.gemini');
}
