// Builds dist/agenthooks from three bundles. What src/entry.ts imports statically goes into the V8 start-up snapshot.
// What it reaches through `import()` goes into a cold bundle, and the largest libraries into another. Each is compiled
// only when a call needs it.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { emitTypes } from './scripts/emit-types.mjs';
import { sealExecutable } from './scripts/seal-executable.mjs';

const root = import.meta.dirname;
const work = join(root, 'dist', 'work');
const hotBundle = join(work, 'hot.cjs');
// Two thirds of the cold code, which most commands and workers never touch.
const largeLibraries = /^(execa|yaml|zod|@modelcontextprotocol\/.*)$/;
const assets = ['cold.cjs', 'cold.cache', 'libraries.cjs', 'libraries.cache'];
// Rehashing the snapshot costs a seventh of a call. The payload limit stands in for its protection from hash flooding.
const execArgv = ['--no-warnings', '--no-rehash-snapshot'];
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const bundleOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node24',
  minify: true,
  mainFields: ['module', 'main'],
  define: { AGENTHOOKS_VERSION: JSON.stringify(version) },
  logLevel: 'warning',
};

rmSync(work, { recursive: true, force: true });
mkdirSync(work, { recursive: true });
await buildColdBundles(await buildHotBundle());
await packExecutable();
emitTypes();
rmSync(work, { recursive: true });

async function buildHotBundle() {
  const coldModules = new Set();
  const deferDynamicImports = {
    name: 'defer-dynamic-imports',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
        kind === 'dynamic-import' ? { namespace: 'cold', path: relative(root, join(resolveDir, path)) } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'cold' }, ({ path }) => {
        coldModules.add(path);
        const contents = `module.exports = require('./src/system/cold-bundle.ts').loadColdModule(${JSON.stringify(path)})`;
        return { contents, resolveDir: root };
      });
    },
  };
  await build({ ...bundleOptions, entryPoints: ['src/entry.ts'], outfile: hotBundle, plugins: [deferDynamicImports] });
  return [...coldModules].sort();
}

async function buildColdBundles(modules) {
  const libraries = new Set();
  const setLibrariesApart = {
    name: 'set-libraries-apart',
    setup(bundler) {
      bundler.onResolve({ filter: largeLibraries }, ({ path }) => {
        libraries.add(path);
        return { path, external: true };
      });
    },
  };
  await buildAsset(
    'cold',
    modules.map((path) => [path, `./${path}`]),
    [setLibrariesApart],
  );
  await buildAsset(
    'libraries',
    [...libraries].sort().map((name) => [name, name]),
    [],
  );
  // V8 accepts a code cache only under the flags that made it: the defaults, which src/entry.ts goes back to.
  // Loading each module first puts its start-up code in, and asking for help loads every command.
  const writeCaches = `
    const open = (name, load) => {
      const script = new vm.Script(fs.readFileSync(name + '.cjs', 'latin1'));
      const bundle = {};
      script.runInThisContext()(bundle, load);
      for (const loadModule of Object.values(bundle.exports)) loadModule();
      process.on('exit', () => fs.writeFileSync(name + '.cache', script.createCachedData()));
      return bundle.exports;
    };
    const libraries = open('libraries', require);
    open('cold', (name) => (libraries[name] ? libraries[name]() : require(name)))['src/cli/main.ts']().runCli(['--help']);`;
  await execa(process.execPath, ['-e', writeCaches], { cwd: work });
}

/** A script that yields a loader for each module, by name. */
async function buildAsset(name, modules, plugins) {
  const outfile = join(work, `${name}.cjs`);
  const loaders = modules.map(
    ([key, specifier]) => `${JSON.stringify(key)}: () => require(${JSON.stringify(specifier)})`,
  );
  await build({
    ...bundleOptions,
    // Some packages, such as execa, offer nothing to `require`.
    conditions: ['import', 'module'],
    stdin: { contents: `module.exports = {${loaders.join(',')}}`, resolveDir: root },
    banner: { js: '(function (module, require) {"use strict";' },
    footer: { js: '})' },
    outfile,
    plugins,
  });
  // The bundle is loaded as Latin-1, the quickest way, and esbuild leaves regular expressions unescaped.
  const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, readFileSync(outfile, 'utf8').replace(/[\u0080-\uffff]/g, escapeUnit));
}

async function packExecutable() {
  // pkg's public API forwards no snapshot options and downloads a Node of its own, hence the internal module and the pin.
  const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js');
  const output = join(work, 'agenthooks');
  const platform = process.platform === 'darwin' ? 'macos' : process.platform;
  await sea(hotBundle, {
    useLocalNode: true,
    signature: false,
    targets: [{ nodeRange: `node${process.versions.node.split('.')[0]}`, platform, arch: process.arch, output }],
    seaConfig: {
      disableExperimentalSEAWarning: true,
      useSnapshot: true,
      execArgvExtension: 'none',
      execArgv,
      assets: Object.fromEntries(assets.map((name) => [name, join(work, name)])),
    },
  });
  await sealExecutable(output);
  // A running executable cannot be overwritten, but it can be replaced.
  renameSync(output, join(root, 'dist', 'agenthooks'));
}
