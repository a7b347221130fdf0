// What the snapshot may hold. Every call loads all of it, and the warm worker's fence relies on the list of built-ins.
import { dirname } from 'node:path';
import type { Snapshot } from './snapshot.ts';

export interface SnapshotRules {
  /** Packages, or folders in them. */
  packages: readonly string[];
  builtIns: readonly string[];
  /** Of minified code. */
  bytes: number;
}

export const snapshotRules: SnapshotRules = {
  packages: ['@noble/hashes', 'unbash', 'zod/mini', 'zod/v4/mini', 'zod/v4/core', 'zod/v4/locales'],
  // The fence guards the functions of node:fs, and node:path has no effects. It cannot see any other that is loaded ahead.
  builtIns: ['node:fs', 'node:path'],
  bytes: 450_000,
};

const builtInLoads = [
  /\brequire\("([^"]+)"\)/g,
  /^var (?:(?!=>|function).)*\.getBuiltinModule\("([^"]+)"\)/gm,
  /\bimport_(?:node_)?fs\d*\.(?:default\.)?(promises)\b/g,
];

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

function checkBuiltIns({ keptCode }: Snapshot, { builtIns }: SnapshotRules): string[] {
  return [...keptCode].flatMap(([module, code]) =>
    builtInLoads
      .flatMap((pattern) => [...code.matchAll(pattern)])
      .map(([, name = '']) => (name === 'promises' ? 'node:fs/promises' : name.replace(/^(node:)?/, 'node:')))
      .filter((name) => !builtIns.includes(name))
      .map(
        (name) => `${shorten(module)} imports ${name}. Call process.getBuiltinModule in the function that needs it.`,
      ),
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
