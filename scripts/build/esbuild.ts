// What every bundle is built with.
import { readFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';

export interface Project {
  /** The folder that holds `src`. Modules are named by their path from there. */
  root: string;
  version: string;
}

export interface Bundle {
  code: string;
  /** The source map, as JSON. */
  map: string;
  metafile: Metafile;
}

/** `import text from './file?raw'`, which Vitest understands too. */
const importText: Plugin = {
  name: 'import-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.(sh|bash|zsh|fish|c?js|py)$/ }, ({ path, suffix }) =>
      suffix === '?raw' ? { contents: readFileSync(path), loader: 'text' } : undefined,
    );
  },
};

/** Bundles a generated entry module, in memory. */
export async function bundle({ root, version }: Project, entry: string, options: BuildOptions = {}): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    stdin: { contents: entry, resolveDir: root },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node24',
    minify: true,
    mainFields: ['module', 'main'],
    define: { AGENTHOOKS_VERSION: JSON.stringify(version) },
    logLevel: 'warning',
    sourcemap: 'external',
    sourcesContent: false,
    ...options,
    plugins: [...(options.plugins ?? []), importText],
    outfile: 'bundle.js',
    write: false,
    metafile: true,
  });
  const read = (name: string): string => outputFiles.find(({ path }) => path.endsWith(name))?.text ?? '';
  return { code: read('bundle.js'), map: read('bundle.js.map'), metafile };
}
