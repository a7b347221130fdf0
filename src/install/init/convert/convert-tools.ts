import { join } from 'node:path';
import { findHookTools, hasHookScript } from '../adopt.ts';
import { findPackageManager } from '../detect/programs.ts';
import { dependsOn, type Project } from '../detect/project.ts';
import { convertHusky, findHuskyFiles } from './husky.ts';
import { findLefthookFiles } from './lefthook/config.ts';
import { convertLefthook } from './lefthook/convert-lefthook.ts';
import { findLintStagedConfigs, removeLintStagedConfigs } from './lint-staged/config.ts';
import { convertLintStagedCall } from './lint-staged/tasks.ts';
import { handOverSetupScript } from './setup-script.ts';
import { type Conversion, carryOver, type Leftover } from './shared/conversion.ts';
import { arrange } from './shared/order.ts';
import { writeHooks } from './write-hooks.ts';

const automationFile =
  /^(\.github\/workflows\/.*|\.gitlab-ci\.yml|Makefile|[Jj]ustfile|Taskfile\.ya?ml|\.?mise\.toml)$/;

export interface Converted {
  /** The new hooks' names. */
  hooks: string[];
  converted: string[];
  leftovers: Leftover[];
}

/** Plans the edits that move the hooks of husky, lefthook and lint-staged into a config, and out of their old tools. */
export function convertTools(project: Project, configPath: string): Converted {
  const managers = [convertHusky(project), convertLefthook(project)].filter((each) => each !== undefined);
  const conversions = [...managers, ...settleLintStaged(project, managers, configPath)];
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
  const script = handOverSetupScript(project, retired);
  const isDependency = dependsOn(manifest, 'agenthooks');
  const step = script ? `${manager} install` : 'agenthooks install';
  const steps = `${isDependency ? '' : 'install agenthooks and '}run \`${step}\``;
  project.notes.push(
    `Teammates must ${steps} after they pull this. Until then, the converted hooks do not run for them.`,
  );
  if (script && !isDependency) {
    project.notes.push(
      `Before you commit this, add agenthooks to devDependencies: the "${script.name}" script now calls it, so \`${step}\` fails without it, in CI too. Add it by its git URL or tarball. It is on no registry, so the bare name would fetch someone else's package.`,
    );
  }
  if (script?.wasOptional) {
    project.notes.push(
      `The "${script.name}" script no longer hides a failure. Where you install without dev dependencies, as in a Dockerfile, add \`--ignore-scripts\`.`,
    );
  }
  const callers = retired.includes('lefthook') ? findCallers(project, /lefthook run /) : [];
  if (callers.length > 0)
    project.notes.push(`Replace \`lefthook run\` with \`agenthooks run\` in ${callers.join(', ')}.`);
  const unused = retired.filter(
    (tool) => dependsOn(manifest, tool) && findCallers(project, new RegExp(tool)).length === 0,
  );
  if (unused.length > 0) project.notes.push(`No longer needed: \`${manager} remove ${unused.join(' ')}\``);
}

/**
 * Names lint-staged's configs where they still run, and removes them once they are unused. It is no hook itself, so its
 * tasks move with their caller, or here if the project has none.
 */
function settleLintStaged(project: Project, managers: readonly Conversion[], configPath: string): Conversion[] {
  const source = findLintStagedConfigs(project).join(', ');
  // An earlier conversion keeps the config when something still calls lint-staged.
  if (!source || (managers.length === 0 && project.edits.read(configPath)?.includes('lint-staged'))) return [];
  const conversion: Conversion = { tool: 'lint-staged', hooks: [], leftovers: [] };
  const hooks = managers.flatMap((each) => each.hooks);
  const isCarried = carryOver(conversion, source, () => {
    const obstacle = hooks.find((hook) => hook.lintStagedObstacle)?.lintStagedObstacle;
    if (obstacle) throw new Error(`lint-staged still runs it: ${obstacle}`);
    if (hooks.some((hook) => hook.isLintStagedTask)) return [];
    if (findHookTools(project).length > 1 || hasHookScript(project, 'pre-commit'))
      throw new Error("lint-staged's tasks move only with a hook that plainly calls it");
    return arrange(convertLintStagedCall(project, { event: 'pre-commit', id: 'alone', command: 'lint-staged' }));
  });
  if (isCarried && findCallers(project, /lint-staged/).length === 0) removeLintStagedConfigs(project);
  return [conversion];
}

/** The package scripts, CI files and hooks that will still hold this text after the edits planned so far. */
function findCallers(project: Project, text: RegExp): string[] {
  const hooks = [...findHuskyFiles(project), ...findLefthookFiles(project).filter((file) => file !== undefined)];
  const files = [...project.files.filter((file) => automationFile.test(file)), ...hooks];
  const manifests = [...project.manifests.keys()].map((directory) => join(directory, 'package.json'));
  return [
    ...manifests.filter((file) => text.test(JSON.stringify(JSON.parse(project.read(file) || '{}')?.scripts ?? {}))),
    ...files.filter((file) => text.test(project.read(file).replace(/^\s*#.*/gm, ''))),
  ];
}
