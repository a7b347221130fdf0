import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

export function kimiHome(): string {
  return resolve(process.env.KIMI_CODE_HOME || join(homeDirectory(), '.kimi-code'));
}

export function configPath(): string {
  return join(kimiHome(), 'config.toml');
}
