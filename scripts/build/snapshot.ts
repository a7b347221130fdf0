// The snapshot's bundle: what src/entry.ts imports statically, and the table through which the lazy bundle uses it.
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import { type Bundle, bundle, type Project } from './esbuild.ts';

/** An export that the lazy bundle takes from the snapshot. Its place in the list is its place in the table. */
export interface SharedExport {
  module: string;
  name: string;
  /** Its module has state, so the lazy bundle may copy none of it. */
  hasState: boolean;
}

export interface Snapshot extends Bundle {
  shared: SharedExport[];
  /** The modules that its `import()` calls name. */
  lazyModules: string[];
  /** What tree-shaking left of each module, unminified. */
  keptCode: Map<string, string>;
  /** The whole bundle, unminified. */
  readableCode: string;
}

const loader = './src/system/lazy-bundle.ts';
const exportedName = /^export (?:async )?(?:function\*?|const|class) ([\w$]+)/gm;
// A variable, a class, a symbol, or a constant that starts empty.
const moduleState = /^(?:export )?(?:let |class |const .* = (?:new \w+(?:<.*>)?\(\)|\[\]|\{\}|Symbol\(.*\));$)/m;

export async function bundleSnapshot(project: Project): Promise<Snapshot> {
  const chosen = await chooseSharedExports(project, []);
  const lazyModules = new Set<string>();
  const result = await bundle(project, renderEntry(chosen.shared), deferDynamicImports(project, lazyModules));
  return { ...result, ...chosen, lazyModules: [...lazyModules].sort() };
}

/** A script that exports the table and starts nothing, for running the lazy bundle outside the executable. */
export function bundleSharedTable(project: Project, shared: readonly SharedExport[]): Promise<Bundle> {
  const { imports, table } = renderTable(shared);
  return bundle(project, `${imports} export const table = ${table};`, deferDynamicImports(project));
}

/**
 * Shares each export that the snapshot holds anyway, so that sharing adds no code to it. A module with state is shared
 * whole, since a copy of any of its functions would bring a second state. That can draw in more modules, hence the repeat.
 */
async function chooseSharedExports(
  project: Project,
  earlier: SharedExport[],
): Promise<Pick<Snapshot, 'shared' | 'keptCode' | 'readableCode'>> {
  const { code } = await bundle(project, renderEntry(earlier), { ...deferDynamicImports(project), minify: false });
  const keptCode = splitByModule(code);
  const shared = [...keptCode.keys()]
    .filter((module) => /^src\/.*\.ts$/.test(module))
    .flatMap((module) => {
      const source = readFileSync(join(project.root, module), 'utf8');
      const names = [...source.matchAll(exportedName)].map(([, name = '']) => name);
      const hasState = moduleState.test(source);
      return names
        .filter((name) => hasState || declares(keptCode.get(module), name))
        .map((name) => ({ module, name, hasState }));
    });
  return shared.length > earlier.length
    ? chooseSharedExports(project, shared)
    : { shared, keptCode, readableCode: code };
}

/** Unless it minifies, esbuild puts a comment with the module's path before each module's code. */
function splitByModule(code: string): Map<string, string> {
  const kept = new Map<string, string>();
  for (const [, module = '', text] of code.matchAll(/^\/\/ (\S+)\n(.*?)(?=\n\/\/ \S+\n|$(?!\n))/gms)) {
    kept.set(module, (kept.get(module) ?? '') + text);
  }
  return kept;
}

/** esbuild numbers a name that two modules use, and may declare several variables in one statement. */
function declares(code: string | undefined, name: string): boolean {
  return new RegExp(`^(?:(?:async )?function\\*?|var(?: [\\w$]+,)*) ${RegExp.escape(name)}\\d*\\b`, 'm').test(
    code ?? '',
  );
}

function renderEntry(shared: readonly SharedExport[]): string {
  const { imports, table } = renderTable(shared);
  return `import './src/entry.ts'; import { shareWithLazyBundle } from '${loader}'; ${imports}
    shareWithLazyBundle(() => ${table});`;
}

function renderTable(shared: readonly SharedExport[]): { imports: string; table: string } {
  return {
    imports: shared.map(({ module, name }, index) => `import { ${name} as s${index} } from './${module}';`).join('\n'),
    table: `[${shared.map((_, index) => `s${index}`).join(',')}]`,
  };
}

/** Turns each `import()` of our own code into a call of `loadLazyModule`, and notes the module. */
function deferDynamicImports({ root }: Project, lazyModules = new Set<string>()): BuildOptions {
  const plugin: Plugin = {
    name: 'defer-dynamic-imports',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
        kind === 'dynamic-import' ? { namespace: 'lazy', path: relative(root, join(resolveDir, path)) } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
        lazyModules.add(path);
        const contents = `module.exports = require('${loader}').loadLazyModule(${JSON.stringify(path)})`;
        return { contents, resolveDir: root };
      });
    },
  };
  return { plugins: [plugin] };
}
