import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './sandbox.ts';

/** Every file that `install` wrote at commit b8969bd, as `{ mode, text }`. Paths and their hashes are left open. */
export const releasedInstall = JSON.parse(readFileSync(join(projectRoot, 'test/fixtures/install-0.1.json'), 'utf8'));
