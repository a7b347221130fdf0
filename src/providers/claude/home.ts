import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

export function claudeHome(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homeDirectory(), '.claude'));
}
