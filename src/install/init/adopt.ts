// Setting up beside another hook tool, which keeps its files and git's events.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument, visit } from 'yaml';
import { isGitEvent } from '../../protocol/event-names.ts';
import { readHookFile } from '../git/hook-files.ts';
import { findTheirDirectory } from '../git/hooks-path.ts';
import { chainedSuffix } from '../git/shim-script.ts';
import { findHuskyFiles } from './convert/husky.ts';
import { findLefthookFiles } from './convert/lefthook/config.ts';
import { findLintStagedConfigs } from './convert/lint-staged/config.ts';
import { canRun } from './detect/programs.ts';
import type { Project } from './detect/project.ts';
import { findEnvironment } from './detect/python.ts';
import type { DraftHook } from './draft/draft.ts';

const preCommitConfig = '.pre-commit-config.yaml';

/** The tools whose hooks `--convert` can move. */
export const convertibleTools = ['lefthook', 'husky', 'lint-staged'];

/** The hook tools that the project has a config for. */
export function findHookTools(project: Project): string[] {
  const manifest = project.manifests.get('.') ?? {};
  const signs = {
    lefthook: findLefthookFiles(project).some(Boolean),
    husky: findHuskyFiles(project).length > 0,
    'lint-staged': findLintStagedConfigs(project).length > 0,
    'pre-commit': project.has(preCommitConfig) || 'pre-commit' in manifest,
    'simple-git-hooks':
      'simple-git-hooks' in manifest || project.files.some((file) => /^\.?simple-git-hooks\.\w+$/.test(file)),
    yorkie: 'gitHooks' in manifest,
  };
  return Object.entries(signs).flatMap(([tool, sign]) => (sign ? tool : []));
}

/**
 * Removes from the detected hooks the events that something else covers: every git event if there is another hook tool,
 * a git event that has a script, and `stop` for a tool that the `pre-commit` built-in already runs there.
 */
export function leaveTakenEvents(project: Project, tools: readonly string[], hooks: readonly DraftHook[]): DraftHook[] {
  const taken = [...new Set(hooks.flatMap(({ on = [] }) => on))].filter(
    (event) => isGitEvent(event) && (tools.length > 0 || hasHookScript(project, event)),
  );
  if (tools.length === 0 && taken.length > 0)
    project.notes.push(`Nothing was added on ${taken.join(' or ')}: another tool has hooks here.`);
  const isBridged = hooks.some(({ name, missing }) => name === 'pre-commit' && !missing);
  const ids = isBridged ? listHookIds(project.read(preCommitConfig)) : [];
  const isTaken = (name: string, event: string): boolean =>
    taken.includes(event) || (event === 'stop' && (ids.includes(name) || ids.includes(`${name}-check`)));
  return hooks
    .map((hook) => ({ ...hook, on: hook.on?.filter((event) => !isTaken(hook.name, event)) }))
    .filter(({ on }) => on?.length);
}

function listHookIds(preCommitText: string): string[] {
  const ids: string[] = [];
  visit(parseDocument(preCommitText), {
    Pair(_, { key, value }) {
      if (String(key) === 'id') ids.push(String(value));
    },
  });
  return ids;
}

/** The `pre-commit` built-in, for a project that has that tool's config. */
export function detectPreCommit(project: Project): DraftHook[] {
  if (!project.workspace.gitDirectory || !project.has(preCommitConfig)) return [];
  const isInstalled = ['prek', 'pre-commit'].some(
    (program) => findEnvironment(project, '.', program) ?? canRun(project, program, '--version'),
  );
  return [
    { name: 'pre-commit', isBuiltin: true, on: ['stop'], missing: isInstalled ? undefined : 'prek or pre-commit' },
  ];
}

/** Whether git runs a hook on this event that is not ours. */
export function hasHookScript(project: Project, event: string): boolean {
  if (!project.workspace.gitDirectory) return false;
  // husky's `_` folder has a stub for every hook, which runs the script of that name one level up.
  const directory = findTheirDirectory(project.workspace).replace(/\/_$/, '');
  const path = join(directory, event);
  if (readHookFile(path)?.owner !== 'us') return existsSync(path);
  return [join(directory + chainedSuffix, event), `${path}.lefthook`].some(existsSync);
}
