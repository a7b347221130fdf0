import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readHookFile } from '../../git/hook-files.ts';
import { findTheirDirectory } from '../../git/hooks-path.ts';
import { chainedSuffix } from '../../git/shim-script.ts';
import { findPackageManager } from '../detect/programs.ts';
import { dependsOn, type Project } from '../detect/project.ts';
import { type Conversion, carryOver } from './conversion.ts';
import { convertHusky } from './husky.ts';
import { convertLefthook } from './lefthook.ts';
import { convertLintStagedCall, findLintStagedConfigs, removeLintStagedConfigs } from './lint-staged.ts';
import { handOverPrepareScript } from './prepare-script.ts';

/** Converts the hooks of husky, lefthook and lint-staged, and plans the edits that take each out of its old tool. */
export function convertTools(project: Project): Conversion[] {
  const managers = [convertHusky(project), convertLefthook(project)].filter((each) => each !== undefined);
  const conversions = [...managers, ...convertLeftoverLintStaged(project, managers)];
  if (conversions.every(({ hooks }) => hooks.length === 0) && project.edits.list().length === 0) return conversions;
  const retired = conversions.filter(({ leftovers }) => leftovers.length === 0).map(({ tool }) => tool);
  if (!handOverPrepareScript(project, retired))
    project.notes.push('Teammates get the converted hooks once they run `agenthooks install`. Tell them.');
  const scripts = readScripts(project);
  const unused = retired.filter((tool) => dependsOn(project.manifests.get('.'), tool) && !scripts.includes(tool));
  if (unused.length > 0)
    project.notes.push(`No longer needed: \`${findPackageManager(project)} remove ${unused.join(' ')}\``);
  return conversions;
}

/** Whether git runs another tool's hook on this event, or will once that tool is set up. */
export function hasOtherHook(project: Project, event: string): boolean {
  const manifest = project.manifests.get('.') ?? {};
  const isManaged =
    ['simple-git-hooks', 'gitHooks', 'pre-commit'].some((key) => key in manifest) ||
    project.files.some((file) => /^(\.pre-commit-config\.yaml|\.?simple-git-hooks\.\w+)$/.test(file));
  if (isManaged && event === 'pre-commit') return true;
  if (!project.workspace.gitDirectory) return false;
  // husky's `_` folder has a stub for every hook, which runs the script of that name one level up.
  const directory = findTheirDirectory(project.workspace).replace(/\/_$/, '');
  const path = join(directory, event);
  if (readHookFile(path)?.owner !== 'us') return existsSync(path);
  return [join(directory + chainedSuffix, event), `${path}.lefthook`].some(existsSync);
}

/**
 * Converts lint-staged if nothing calls it, and removes its configs once they are unused. It is no hook itself, so
 * otherwise its tasks move only together with their caller.
 */
function convertLeftoverLintStaged(project: Project, managers: readonly Conversion[]): Conversion[] {
  const source = findLintStagedConfigs(project).join(', ');
  if (!source) return [];
  const conversion: Conversion = { tool: 'lint-staged', hooks: [], leftovers: [] };
  const isMoved = managers.some(({ hooks }) => hooks.some(({ comment }) => comment?.startsWith('From lint-staged')));
  carryOver(conversion, source, () => {
    if (isMoved) return [];
    if (managers.length > 0 || hasOtherHook(project, 'pre-commit'))
      throw new Error("lint-staged's tasks move only with a hook that plainly calls it");
    return convertLintStagedCall(project, 'pre-commit', 'lint-staged');
  });
  const mayBeCalled = managers.some(({ leftovers }) => leftovers.some(({ reason }) => reason.includes('lint-staged')));
  if (conversion.leftovers.length === 0 && !mayBeCalled && !readScripts(project).includes('lint-staged'))
    removeLintStagedConfigs(project);
  return [conversion];
}

/** The scripts of every package.json as one text, as they will be after the edits planned so far. */
function readScripts(project: Project): string {
  const read = (directory: string): unknown => JSON.parse(project.read(directory, 'package.json') || '{}')?.scripts;
  return JSON.stringify([...project.manifests.keys()].map(read));
}
