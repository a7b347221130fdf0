// Builds dist/agenthooks from two bundles. What src/entry.ts imports statically goes into the V8 start-up snapshot.
// What it reaches through `import()` goes into a cold bundle, compiled only when a call needs it.
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';

const root = import.meta.dirname;
const work = join(root, 'dist', 'work');
const hotBundle = join(work, 'hot.cjs');
const coldBundle = join(work, 'cold.cjs');
const coldCache = join(work, 'cold.cache');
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
await buildColdBundle(await buildHotBundle());
await Promise.all([packExecutable(), emitTypes()]);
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

async function buildColdBundle(modules) {
  const loaders = modules.map((path) => `${JSON.stringify(path)}: () => require(${JSON.stringify(`./${path}`)})`);
  await build({
    ...bundleOptions,
    stdin: { contents: `module.exports = {${loaders.join(',')}}`, resolveDir: root },
    banner: { js: '(function (module, require) {"use strict";' },
    footer: { js: '})' },
    outfile: coldBundle,
  });
  // The bundle is loaded as Latin-1, the quickest way, and esbuild leaves regular expressions unescaped.
  const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(coldBundle, readFileSync(coldBundle, 'utf8').replace(/[\u0080-\uffff]/g, escapeUnit));
  // V8 accepts a code cache only under the flags that made it. Loading each module first puts its start-up code in.
  const writeCache = `
    const [source, cache] = process.argv.slice(1);
    const script = new vm.Script(fs.readFileSync(source, 'latin1'));
    const bundle = {};
    script.runInThisContext()(bundle, require);
    for (const load of Object.values(bundle.exports)) load();
    fs.writeFileSync(cache, script.createCachedData());`;
  await execa(process.execPath, [...execArgv, '-e', writeCache, coldBundle, coldCache]);
}

async function packExecutable() {
  // pkg's public API forwards no snapshot options and downloads a Node of its own, hence the internal module and the pin.
  const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js');
  const output = join(work, 'agenthooks');
  const platform = process.platform === 'darwin' ? 'macos' : process.platform;
  await sea(hotBundle, {
    useLocalNode: true,
    signature: true,
    targets: [{ nodeRange: `node${process.versions.node.split('.')[0]}`, platform, arch: process.arch, output }],
    seaConfig: {
      disableExperimentalSEAWarning: true,
      useSnapshot: true,
      execArgvExtension: 'none',
      execArgv,
      assets: { 'cold.cjs': coldBundle, 'cold.cache': coldCache },
    },
  });
  chmodSync(output, 0o755);
  // A running executable cannot be overwritten, but it can be replaced.
  renameSync(output, join(root, 'dist', 'agenthooks'));
}

async function emitTypes() {
  const outDir = join(root, 'dist', 'types');
  const project = join(work, 'tsconfig.json');
  const compilerOptions = { noEmit: false, declaration: true, emitDeclarationOnly: true, types: [], outDir };
  compilerOptions.rootDir = join(root, 'src', 'protocol');
  const include = [join(compilerOptions.rootDir, 'index.ts')];
  writeFileSync(project, JSON.stringify({ extends: join(root, 'tsconfig.json'), compilerOptions, include }));
  await execa('tsc', ['-p', project], { preferLocal: true, localDir: root, stdio: 'inherit' });
}
