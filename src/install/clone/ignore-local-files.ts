import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';
import { type Plan, planEdits } from '../plan.ts';

const heading = "# One person's own hooks (agenthooks)";

/** Keeps these files out of commits, through the clone's own exclude file. With none, our lines go. */
export function planIgnoring(workspace: Workspace, names: readonly string[] | undefined): Partial<Plan> {
  const isIgnored = (name: string): boolean =>
    tryGit(['check-ignore', '-q', '--no-index', name], { cwd: workspace.root }).ok;
  const path = join(workspace.commonDirectory, 'info', 'exclude');
  const added = names
    ?.filter((name) => !isIgnored(name))
    .map((name) => `\n${heading}\n/${name}\n`)
    .join('');
  if (added === '' || (!names && !existsSync(path))) return {};
  return planEdits((files) => {
    files.edit(path, (text = '') =>
      added
        ? text + added
        : text
            .split(`\n${heading}\n`)
            .map((part, index) => (index ? part.replace(/.*\n/, '') : part))
            .join(''),
    );
    return [];
  });
}
