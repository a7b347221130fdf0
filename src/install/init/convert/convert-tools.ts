import { findHookTools, hasHookScript } from '../adopt.ts';
import { findPackageManager } from '../detect/programs.ts';
import { dependsOn, type Project } from '../detect/project.ts';
import { type Conversion, carryOver, type Leftover } from './conversion.ts';
import { convertHusky } from './husky.ts';
import { convertLefthook } from './lefthook.ts';
import { convertLintStagedCall, findLintStagedConfigs, removeLintStagedConfigs } from './lint-staged.ts';
import { handOverPrepareScript } from './prepare-script.ts';
import { writeHooks } from './write-hooks.ts';

export interface Converted {
  /** The new hooks' names. */
  hooks: string[];
  converted: string[];
  leftovers: Leftover[];
}

/** Plans the edits that move the hooks of husky, lefthook and lint-staged into a config, and out of their old tools. */
export function convertTools(project: Project, configPath: string): Converted {
  const managers = [convertHusky(project), convertLefthook(project)].filter((each) => each !== undefined);
  const conversions = [...managers, ...convertLeftoverLintStaged(project, managers, configPath)];
  const hooks = writeHooks(
    project,
    configPath,
    conversions.flatMap((each) => each.hooks),
  );
  const retired = conversions.filter(({ leftovers }) => leftovers.length === 0).map(({ tool }) => tool);
  if (hooks.length > 0) handOver(project, retired);
  return {
    hooks,
    converted: conversions
      .filter((each) => each.hooks.length > 0 || (hooks.length > 0 && retired.includes(each.tool)))
      .map(({ tool }) => tool),
    leftovers: conversions.flatMap(({ leftovers }) => leftovers),
  };
}

/** Has `npm install` set up our hooks where it set up the old ones, and says what is left for people to do. */
function handOver(project: Project, retired: readonly string[]): void {
  const manifest = project.manifests.get('.');
  const manager = findPackageManager(project);
  const isPrepared = handOverPrepareScript(project, retired);
  const isDependency = dependsOn(manifest, 'agenthooks');
  const step = isPrepared ? `${manager} install` : 'agenthooks install';
  const steps = `${isDependency ? '' : 'install agenthooks and '}run \`${step}\``;
  project.notes.push(
    `Teammates must ${steps} after they pull this. Until then, the converted hooks do not run for them.`,
  );
  if (isPrepared && !isDependency) {
    project.notes.push(
      `Add agenthooks to devDependencies: the "prepare" script now calls it, so \`${step}\` fails without it, in CI too.`,
    );
  }
  const scripts = readScripts(project);
  const unused = retired.filter((tool) => dependsOn(manifest, tool) && !scripts.includes(tool));
  if (unused.length > 0) project.notes.push(`No longer needed: \`${manager} remove ${unused.join(' ')}\``);
}

/**
 * Converts lint-staged if nothing calls it, and removes its configs once they are unused. It is no hook itself, so
 * otherwise its tasks move only together with their caller.
 */
function convertLeftoverLintStaged(
  project: Project,
  managers: readonly Conversion[],
  configPath: string,
): Conversion[] {
  const source = findLintStagedConfigs(project).join(', ');
  // An earlier conversion keeps the config when a package script still calls lint-staged.
  if (!source || project.edits.read(configPath)?.includes('lint-staged')) return [];
  const conversion: Conversion = { tool: 'lint-staged', hooks: [], leftovers: [] };
  const isMoved = managers.some(({ hooks }) => hooks.some(({ comment }) => comment?.startsWith('From lint-staged')));
  carryOver(conversion, source, () => {
    if (isMoved) return [];
    if (findHookTools(project).length > 1 || hasHookScript(project, 'pre-commit'))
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
