import type { DraftHook, DraftSettings } from '../draft/draft.ts';
import { canRun, isOnPath } from './programs.ts';
import { findFiles, type Project } from './project.ts';
import { formatter, linter, projectCheck } from './roles.ts';

const settingsFile = /^(pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|requirements.*\.txt)$/;
// Unlike py_compile, this leaves no __pycache__ behind.
const syntaxCheck = `python3 -c 'import ast, sys; [ast.parse(open(f, "rb").read(), f) for f in sys.argv[1:]]' {files}`;

/** Hooks for the Python tools that the project names. One that is merely installed would impose its style. */
export function detectPythonHooks(project: Project): DraftHook[] {
  if (findFiles(project, /\.py$/).length === 0) return [];
  const settings = findFiles(project, settingsFile).map((file) => project.read(file));
  const isNamed = (tool: string): boolean =>
    findFiles(project, new RegExp(`^\\.?${tool}(\\.toml|\\.ini|\\.cfg)?$`)).length > 0 ||
    settings.some((text) => new RegExp(`(^|["']|\\[(tool[.:])?)${tool}([\\].=<>~!["']| *[=<>~]|$)`, 'm').test(text));
  const use = (name: string, role: DraftSettings, command: string): DraftHook[] => {
    const [tool = ''] = command.split(' ');
    if (!isNamed(tool)) return [];
    const prefix = findPrefix(project, tool);
    return [
      {
        name,
        ...role,
        files: ['*.py'],
        run: (prefix ?? '') + command,
        missing: prefix === undefined ? tool : undefined,
      },
    ];
  };
  const black = use('black', formatter, 'black --quiet {files}');
  const linters = [
    ...use('ruff', linter, 'ruff check --force-exclude {files}'),
    ...use('flake8', linter, 'flake8 {files}'),
  ];
  const needsSyntaxCheck = linters.every(({ missing }) => missing) && canRun(project, 'python3', '--version');
  return [
    ...use('isort', formatter, 'isort --filter-files {files}'),
    ...(black.length > 0 ? black : use('ruff-format', formatter, 'ruff format --force-exclude {files}')),
    ...linters,
    ...(needsSyntaxCheck ? [{ name: 'python-syntax', on: formatter.on, files: ['*.py'], run: syntaxCheck }] : []),
    ...use('mypy', projectCheck, 'mypy {files}'),
    ...use('pytest', { on: ['pre-push'] }, 'pytest --quiet'),
  ];
}

/** What goes before the tool's name to run it, or undefined if nothing does. */
function findPrefix(project: Project, tool: string): string | undefined {
  const environment = ['.venv', 'venv'].find((name) => project.has(name, 'bin', tool));
  if (environment) return project.has('uv.lock') && isOnPath('uv') ? 'uv run ' : `${environment}/bin/`;
  if (project.has('poetry.lock') && canRun(project, 'poetry', 'run', tool, '--version')) return 'poetry run ';
  return canRun(project, tool, '--version') ? '' : undefined;
}
