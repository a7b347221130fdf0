import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './sandbox.ts';

/** The config under a heading of docs/recipes.md, exactly as a reader would copy it. */
export function readRecipe(heading) {
  const section = readFileSync(join(projectRoot, 'docs/recipes.md'), 'utf8').split(`\n## ${heading}\n`)[1];
  return /```yaml\n([^`]+)```/.exec(section)[1];
}
