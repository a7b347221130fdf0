import { join } from 'node:path';
import type { DraftHook, DraftSettings } from '../draft/draft.ts';
import { findPackageManager, isOnPath } from './programs.ts';
import { dependsOn, findDirectories, type Project } from './project.ts';
import { formatter, inDirectories, keepOutermost, linter, projectCheck } from './roles.ts';

const code = 'js,jsx,mjs,cjs,ts,tsx,mts,cts';
const typedFiles = ['*.{ts,tsx,mts,cts}', 'tsconfig*.json'];
const biomeFlags = '--no-errors-on-unmatched {files}';

export function detectNodeHooks(project: Project): DraftHook[] {
  const users = (dependency: string): string[] =>
    keepOutermost([...project.manifests].flatMap(([at, manifest]) => (dependsOn(manifest, dependency) ? at : [])));
  const biome = users('@biomejs/biome');
  const prettier = users('prettier');
  const eslint = users('eslint').length > 0 ? findDirectories(project, /^(eslint\.config\.|\.eslintrc)/) : [];
  const linters = [
    ...useTool(project, 'biome-lint', biome, { ...linter, files: [`*.{${code}}`], run: `biome lint ${biomeFlags}` }),
    ...useTool(project, 'eslint', eslint, { ...linter, files: [`*.{${code}}`], run: 'eslint {files}' }),
  ];
  const typeScripts = useScript(project, 'types', /^(type-?check|check[-:]types)$/, {
    ...projectCheck,
    files: typedFiles,
  });
  return [
    ...useTool(project, 'prettier', prettier, {
      ...formatter,
      files: [`*.{${code},json,css,scss,html,vue,md,yaml,yml}`],
      exclude: ['pnpm-lock.yaml'],
      run: 'prettier --write {files}',
    }),
    // Two formatters would undo each other's work.
    ...useTool(project, 'biome-format', prettier.length > 0 ? [] : biome, {
      ...formatter,
      files: [`*.{${code},json,jsonc,css}`],
      run: `biome format --write ${biomeFlags}`,
    }),
    ...(linters.length > 0
      ? linters
      : useScript(project, 'lint', /^lint$/, { ...projectCheck, files: [`*.{${code}}`] })),
    ...(typeScripts.length > 0 || users('typescript').length === 0 ? typeScripts : useCompiler(project)),
    ...useScript(project, 'test', /^test$/, { on: ['pre-push'], env: { CI: 'true' } }),
  ];
}

function useCompiler(project: Project): DraftHook[] {
  const all = findDirectories(project, /^tsconfig\.json$/).filter((directory) => project.manifests.has(directory));
  // Leave out the root's file when packages have their own, since it is then only what they extend.
  const directories = all.length > 1 ? all.filter((directory) => directory !== '.') : all;
  const byCommand = Map.groupBy(directories, (directory) =>
    project.read(directory, 'tsconfig.json').includes('"references"') ? 'tsc --build' : 'tsc --noEmit',
  );
  return [...byCommand].flatMap(([run, group]) =>
    useTool(project, 'types', group, { ...projectCheck, files: typedFiles, run }),
  );
}

/** A hook for a package's program. node_modules/.bin is on PATH, so only Yarn's Plug'n'Play needs `yarn run`. */
function useTool(
  project: Project,
  name: string,
  directories: readonly string[],
  settings: DraftSettings & { run: string },
): DraftHook[] {
  if (directories.length === 0) return [];
  const hook = { name, ...settings, ...inDirectories(directories) };
  if (project.has('.pnp.cjs') && isOnPath('yarn')) return [{ ...hook, run: `yarn run ${hook.run}` }];
  const [program = ''] = hook.run.split(' ');
  const isInstalled = directories.every((directory) => hasAbove(project, directory, `node_modules/.bin/${program}`));
  return [{ ...hook, missing: isInstalled ? undefined : program }];
}

/**
 * Hooks that run the package scripts with a matching name. One at the root stands for those of the packages under it.
 */
function useScript(project: Project, name: string, pattern: RegExp, settings: DraftSettings): DraftHook[] {
  const findScript = (directory: string): string | undefined =>
    Object.entries(project.manifests.get(directory)?.scripts ?? {}).find(
      ([script, command]) =>
        pattern.test(script) && !/no test specified|--watch(?!\w*=false)|--fix|--write/.test(command),
    )?.[0];
  const byCommand = Map.groupBy(
    keepOutermost([...project.manifests.keys()].filter(findScript)),
    (directory) => `${findPackageManager(project, directory)} run ${findScript(directory)}`,
  );
  return [...byCommand].map(([run, directories]) => {
    const [manager = ''] = run.split(' ');
    const needsInstall = (directory: string): boolean => {
      const { dependencies, devDependencies } = project.manifests.get(directory) ?? {};
      const isInstalled = hasAbove(project, directory, 'node_modules') || project.has('.pnp.cjs');
      return Object.keys({ ...dependencies, ...devDependencies }).length > 0 && !isInstalled;
    };
    const missing = isOnPath(manager) ? (directories.some(needsInstall) ? 'node_modules' : undefined) : manager;
    return { name, ...settings, ...inDirectories(directories), run, missing };
  });
}

function hasAbove(project: Project, directory: string, name: string): boolean {
  return project.has(directory, name) || (directory !== '.' && hasAbove(project, join(directory, '..'), name));
}
