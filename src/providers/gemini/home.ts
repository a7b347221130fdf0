import { resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

export function geminiHome(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homeDirectory(), '.gemini');
}
