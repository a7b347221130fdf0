import { copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fillSlots, lazyBundleNames, writeEmptySlots } from './code-caches.ts';
import type { Project } from './esbuild.ts';
import { bundleLazyCode } from './lazy-bundles.ts';
import { sealExecutable } from './seal-executable.ts';
import { bundleSharedTable, bundleSnapshot } from './snapshot.ts';
import { checkSnapshot } from './snapshot-rules.ts';
import { renderBundleMap } from './source-map.ts';
import { trimCodeCaches } from './trim-code-caches.ts';

const assets = ['hot.map', ...lazyBundleNames.flatMap((name) => [`${name}.cjs`, `${name}.cache`, `${name}.map`])];
// Rehashing the snapshot costs a seventh of a call. The payload limit stands in for its protection from hash flooding.
// A call is too short to gain from V8's four helper threads, which take the cores that git and the hooks need.
const execArgv = ['--no-warnings', '--no-rehash-snapshot', '--v8-pool-size=1'];

/** Writes the project's dist/agenthooks. To compile its lazy code ahead, its entry must be able to host a module. */
export async function buildExecutable(project: Project, { compilesAhead = true } = {}): Promise<void> {
  const snapshot = await bundleSnapshot(project);
  checkSnapshot(snapshot);
  const work = join(project.root, 'dist', 'work');
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  for (const [name, bundle] of Object.entries({ hot: snapshot, ...(await bundleLazyCode(project, snapshot)) })) {
    writeFileSync(join(work, `${name}.cjs`), bundle.code);
    writeFileSync(join(work, `${name}.map`), renderBundleMap(bundle));
  }
  writeFileSync(join(work, 'shared.cjs'), (await bundleSharedTable(project, snapshot.shared)).code);
  writeEmptySlots(work);
  const packed = await pack(work);
  await trimCodeCaches(packed, join(work, 'hot.cjs'));
  if (compilesAhead) await fillSlots(packed, work);
  const output = join(work, 'agenthooks');
  // The packer writes its file in one piece, which Linux caches in blocks of up to 2 MB. A process then counts each block
  // that it touches as resident: some 16 MB more for a guard. A copy is cached as an installed executable is.
  copyFileSync(packed, output);
  await sealExecutable(output);
  // A running executable cannot be overwritten, but it can be replaced.
  renameSync(output, join(project.root, 'dist', 'agenthooks'));
  rmSync(work, { recursive: true });
}

/** Makes the snapshot, and puts it and the assets into a copy of this Node. Returns that file's path. */
async function pack(work: string): Promise<string> {
  // pkg's public API forwards no snapshot options and downloads a Node of its own, hence the internal module and the pin.
  const { default: sea } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js');
  const output = join(work, 'packed');
  const platform = process.platform === 'darwin' ? 'macos' : process.platform;
  await sea(join(work, 'hot.cjs'), {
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
  return output;
}
