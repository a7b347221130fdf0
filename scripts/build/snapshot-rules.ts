// What the snapshot may hold. Every call loads all of it, and the warm worker's fence relies on the list of built-ins.
import { dirname } from 'node:path';
import type { Snapshot } from './snapshot.ts';
import { watchLoading } from './watch-loading.ts';

interface SnapshotRules {
  /** Packages, or folders in them. */
  packages: readonly string[];
  builtIns: readonly string[];
  /** Further built-ins that one module may ask for while the snapshot is made. It must not keep them. */
  borrowed: Readonly<Record<string, readonly string[]>>;
  /** Of minified code. */
  bytes: number;
}

export const snapshotRules: SnapshotRules = {
  packages: ['@noble/hashes', 'unbash'],
  // The fence guards the functions of node:fs, and node:path has no effects. It cannot see any other that is loaded ahead.
  builtIns: ['node:fs', 'node:path'],
  // The rehearsed guard asks for node:util, which the fence allows too.
  borrowed: { 'src/entry.ts': ['node:v8'], 'src/hooks/agent/reply/result-verdict.ts': ['node:util'] },
  bytes: 512_000,
};

const builtInImports = [/\brequire\("([^"]+)"\)/g, /\bimport_(?:node_)?fs\d*\.(?:default\.)?(promises)\b/g];

/** Throws an error that lists every rule which the snapshot breaks. */
export function checkSnapshot(snapshot: Snapshot, rules = snapshotRules): void {
  const problems = new Set([
    ...checkPackages(snapshot, rules),
    ...checkBuiltIns(snapshot, rules),
    ...checkSize(snapshot, rules),
  ]);
  if (problems.size === 0) return;
  throw new Error(`The snapshot breaks the rules in scripts/build/snapshot-rules.ts:\n- ${[...problems].join('\n- ')}`);
}

function checkPackages({ metafile: { inputs }, keptCode }: Snapshot, { packages }: SnapshotRules): string[] {
  const isAllowed = (file: string): boolean => packages.some((name) => file.includes(`node_modules/${name}/`));
  const offenders = new Set([...keptCode.keys()].flatMap((file) => (isAllowed(file) ? [] : (packageOf(file) ?? []))));
  return Object.entries(inputs).flatMap(([importer, { imports }]) =>
    offenders.has(packageOf(importer) ?? '')
      ? []
      : imports
          .filter(({ path }) => offenders.has(packageOf(path) ?? '') && !isAllowed(path))
          .map(
            ({ original }) => `${shorten(importer)} imports the package ${original}. Reach that code with import().`,
          ),
  );
}

function checkBuiltIns({ keptCode, readableCode }: Snapshot, { builtIns, borrowed }: SnapshotRules): string[] {
  const imported = [...keptCode].flatMap(([module, code]) =>
    builtInImports
      .flatMap((pattern) => [...code.matchAll(pattern)])
      .map(([, name = '']) => ({ module, name: name === 'promises' ? 'fs/promises' : name })),
  );
  const requested = watchLoading(readableCode).filter(({ module, name }) => !borrowed[module]?.includes(name));
  return [...imported, ...requested]
    .map(({ module, name }) => ({ module, name: name.replace(/^(node:)?/, 'node:') }))
    .filter(({ name }) => !builtIns.includes(name))
    .map(
      ({ module, name }) =>
        `${shorten(module)} imports ${name}. Call process.getBuiltinModule in the function that needs it, and not while loading.`,
    );
}

function checkSize({ code, metafile }: Snapshot, { bytes }: SnapshotRules): string[] {
  if (code.length <= bytes) return [];
  const files = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.entries(inputs));
  const largest = [...Map.groupBy(files, ([file]) => packageOf(file) ?? dirname(file))]
    .map(([name, group]) => ({ name, size: group.reduce((sum, [, { bytesInOutput }]) => sum + bytesInOutput, 0) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, 8)
    .map(({ name, size }) => `${name} (${size})`);
  return [`It has ${code.length} bytes of code, and its budget is ${bytes}. The largest parts: ${largest.join(', ')}.`];
}

function packageOf(file: string): string | undefined {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1];
}

function shorten(file: string): string {
  return file.replace(/.*node_modules\//, '');
}
