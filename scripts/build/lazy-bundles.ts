// The bundles that src/system/lazy-bundle.ts compiles on demand: our own lazy code, the largest libraries, and the
// built-in checks with their parsers.
import { join, relative } from 'node:path';
import type { Plugin } from 'esbuild';
import { chooseBundle } from '../../src/system/lazy-bundle.ts';
import { type Bundle, bundle, type Project } from './esbuild.ts';
import type { SharedExport, Snapshot } from './snapshot.ts';

// Two thirds of the lazy code, which most commands and workers never touch.
const largeLibraries = /^(execa|yaml|zod|@modelcontextprotocol\/.*)$/;

export async function bundleLazyCode(
  project: Project,
  { lazyModules, shared }: Snapshot,
): Promise<{ lazy: Bundle; libraries: Bundle; checks: Bundle }> {
  const names = new Set<string>();
  const plugins = [setLibrariesApart(names), takeFromSnapshot(project, shared)];
  const modules = Object.groupBy(lazyModules, chooseBundle);
  const lazy = await bundleLoaders(project, modules.lazy ?? [], './', plugins);
  const checks = await bundleLoaders(project, modules.checks ?? [], './', [takeFromSnapshot(project, shared)]);
  return { lazy, checks, libraries: await bundleLoaders(project, [...names].sort(), '', []) };
}

/** A script that yields a loader for each module, by name. */
async function bundleLoaders(project: Project, names: string[], prefix: string, plugins: Plugin[]): Promise<Bundle> {
  const loaders = names.map((name) => `${JSON.stringify(name)}: () => require(${JSON.stringify(prefix + name)})`);
  const result = await bundle(project, `module.exports = {${loaders.join(',')}}`, {
    // Some packages, such as execa, offer nothing to `require`.
    conditions: ['import', 'module'],
    banner: { js: '(function (module, require, takeShared) {"use strict";' },
    footer: { js: '})' },
    // An escape, below, shifts the rest of its line against the source map.
    lineLimit: 200,
    plugins,
  });
  // The bundle is loaded as Latin-1, the quickest way, and esbuild leaves regular expressions unescaped.
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return { ...result, code: result.code.replace(/[\u0080-\uffff]/g, escapeUnit) };
}

function setLibrariesApart(names: Set<string>): Plugin {
  return {
    name: 'set-libraries-apart',
    setup(bundler) {
      bundler.onResolve({ filter: largeLibraries }, ({ path }) => {
        names.add(path);
        return { path, external: true };
      });
    },
  };
}

/** Replaces a module of the snapshot with one that takes its shared exports from there, and the others from its file. */
function takeFromSnapshot({ root }: Project, shared: readonly SharedExport[]): Plugin {
  const modules = new Set(shared.map(({ module }) => module));
  return {
    name: 'take-from-snapshot',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ namespace, path, resolveDir }) => {
        const file = join(resolveDir, path);
        const module = relative(root, file);
        if (!modules.has(module)) return undefined;
        // The snapshot has run the module already, so the file is left out unless a lazy-only export is used.
        return {
          sideEffects: false,
          ...(namespace === 'shared' ? { path: file } : { namespace: 'shared', path: module }),
        };
      });
      bundler.onLoad({ filter: /./, namespace: 'shared' }, ({ path }) => {
        const taken = shared.flatMap(({ module, name }, index) =>
          module === path ? `export const ${name} = /* @__PURE__ */ takeShared(${index});` : [],
        );
        const rest = shared.some(({ module, hasState }) => module === path && hasState)
          ? ''
          : `export * from './${path}';`;
        return { contents: rest + taken.join(''), resolveDir: root };
      });
    },
  };
}
