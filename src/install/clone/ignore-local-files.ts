import { join } from 'node:path';
import { tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { TextEdit } from '../../system/edit/planned-files.ts';
import { type Plan, planEdits } from '../plan.ts';

const heading = "\n# One person's own hooks (agenthooks)\n";

/** Keeps these files out of commits, through the clone's own exclude file. */
export function planIgnoring(workspace: Workspace, names: readonly string[]): Partial<Plan> {
  const isIgnored = (name: string): boolean =>
    tryGit(['check-ignore', '-q', '--no-index', name], { cwd: workspace.root }).ok;
  const added = names.filter((name) => !isIgnored(name)).map((name) => `${heading}/${name}\n`);
  return added.length > 0 ? editExcludeFile(workspace, (text = '') => text + added.join('')) : {};
}

/** Takes out each of our headings, with the line below it. */
export function planUnignoring(workspace: Workspace): Partial<Plan> {
  const ours = new RegExp(`${RegExp.escape(heading)}(.*\n)?`, 'g');
  return editExcludeFile(workspace, (text) => text?.replace(ours, ''));
}

function editExcludeFile({ commonDirectory }: Workspace, change: TextEdit): Partial<Plan> {
  return planEdits((files) => {
    files.edit(join(commonDirectory, 'info', 'exclude'), change);
    return [];
  });
}
