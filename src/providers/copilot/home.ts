import { join, resolve } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

export function copilotHome(): string {
  return resolve(process.env.COPILOT_HOME || join(homeDirectory(), '.copilot'));
}
