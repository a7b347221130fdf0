// The hooks that are no built-in tool: a project's own scripts and tests, and stand-ins where it lacks a tool.
import { tools } from '../../../builtins/tools/table.ts';
import { roles } from '../../../builtins/tools/tool.ts';
import type { DraftHook, DraftSettings } from '../draft/draft.ts';
import { hasAbove, inDirectories, keepOutermost } from './directories.ts';
import { canRun, findPackageManager, isOnPath } from './programs.ts';
import type { Project } from './project.ts';
import { findEnvironment, findPythonPrefix, hasPython, placePythonProgram } from './python.ts';

const projectCheck = { on: roles.projectCheck.on, timeout: '5m' };
const typeScriptName = /^(type-?check|check[-:]types)$/;
// Unlike py_compile, this leaves no __pycache__ behind.
const syntaxCheck = `python3 -c 'import ast, sys; [ast.parse(open(f, "rb").read(), f) for f in sys.argv[1:]]' {files}`;

/** The tools that were found, followed by these hooks. A script that checks types its own way replaces `tsc`. */
export function addScripts(project: Project, found: readonly DraftHook[]): DraftHook[] {
  const find = (name: string): DraftHook | undefined => found.find((hook) => hook.name === name);
  const typeScripts = [...project.manifests.values()].flatMap(({ scripts = {} }) =>
    Object.entries(scripts).flatMap(([name, command]) => (typeScriptName.test(name) ? command : [])),
  );
  const isPlainTsc = find('tsc') && typeScripts.every((command) => /^tsc( --noEmit| -p \.)*$/.test(command));
  const types = isPlainTsc ? [] : useScript(project, 'types', typeScriptName, checking('tsc'));
  const lintsPython = [find('ruff'), find('flake8')].some((hook) => hook && !hook.missing);
  return [
    ...found.filter(({ name }) => name !== 'tsc' || types.length === 0).map((hook) => standInForClippy(project, hook)),
    ...((find('eslint') ?? find('biome')) ? [] : useScript(project, 'lint', /^lint$/, checking('eslint'))),
    ...types,
    ...useScript(project, 'test', /^test$/, { on: ['pre-push'], env: { CI: 'true' } }),
    ...(hasPython(project) && !lintsPython && canRun(project, 'python3', '--version')
      ? [{ name: 'python-syntax', on: roles.formatter.on, files: ['*.py'], run: syntaxCheck }]
      : []),
    ...usePytest(project),
  ];
}

/** The keys of a check of the whole project, on the files of a tool. */
function checking(tool: string): DraftSettings {
  return { ...projectCheck, files: tools[tool]?.files };
}

function standInForClippy(project: Project, hook: DraftHook): DraftHook {
  if (hook.name !== 'clippy' || !hook.missing || !canRun(project, 'cargo', '--version')) return hook;
  const run = 'cargo check --workspace --all-targets --quiet';
  return { name: 'cargo-check', ...checking('clippy'), dir: hook.dir, run };
}

function usePytest(project: Project): DraftHook[] {
  const directories = placePythonProgram(project, 'pytest');
  const byPrefix = Map.groupBy(directories, (directory) => {
    const environment = findEnvironment(project, directory, 'pytest');
    if (!environment) return findPythonPrefix(project, 'pytest');
    return project.has(directory, 'uv.lock') && isOnPath('uv') ? 'uv run ' : `${environment}/bin/`;
  });
  return [...byPrefix].map(([prefix, group]) => ({
    name: 'pytest',
    on: ['pre-push'],
    ...inDirectories(group),
    run: `${prefix ?? ''}pytest --quiet`,
    missing: prefix === undefined ? 'pytest' : undefined,
  }));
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
