import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

export function opencodeHome(): string {
  return resolve(process.env.XDG_CONFIG_HOME || join(homeDirectory(), '.config'), 'opencode');
}
