import { dirname, relative, resolve } from 'node:path';
import { describeError } from '../system/errors.ts';
import { resolveRealPath } from '../system/files.ts';
import { displayPath, isInside } from '../system/paths.ts';
import { findBase } from './base-files.ts';
import type { Base, Layer } from './config.ts';
import { type ConfigFile, type ConfigLocation, readConfigAt } from './config-files.ts';
import { overrideHook } from './merge-layers.ts';
import type { ParsedFile } from './parse-file.ts';

/** Reads all that a file extends, and merges it into one layer. `files` is lowest first. A base that is named twice counts once. */
export function followExtends(
  top: ConfigFile,
  parse: (file: ConfigFile) => ParsedFile,
  location: ConfigLocation | undefined,
): { layer: Layer; files: ParsedFile[] } {
  const bases: Base[] = [];
  const files: ParsedFile[] = [];
  const seen = new Set<string>();
  const visit = (file: ConfigFile, chain: readonly string[], parent?: number): void => {
    const parsed = parse(file);
    for (const [index, name] of parsed.extends.entries()) {
      const fail = (message: string): Error => new Error(parsed.describe([{ path: ['extends', index], message }]));
      const path = findBase(name, file.path, location);
      if (!path) throw fail(describeMissing(name));
      const real = resolveRealPath(path);
      if (chain.includes(real))
        throw fail(
          `this is a cycle: ${[...chain.slice(chain.indexOf(real)), real].map((each) => displayPath(each)).join(' extends ')}.`,
        );
      if (seen.has(real)) continue;
      seen.add(real);
      const base = readOrFail(path, fail);
      visit(base, [...chain, real], bases.push({ name, parent, hash: base.hash }) - 1);
    }
    files.push(parsed);
  };
  visit(top, [resolveRealPath(top.path)]);
  const roots = location ? [location.root, location.mainRoot] : [dirname(top.path)];
  const layers = files.map(({ path, layer }) =>
    path === top.path ? layer : anchorModules(layer, dirname(path), roots),
  );
  return { layer: { ...layers.reduce(mergeFile), ...(bases.length > 0 && { bases }) }, files };
}

function readOrFail(path: string, fail: (message: string) => Error): ConfigFile {
  try {
    return readConfigAt(path);
  } catch (error) {
    throw fail(describeError(error));
  }
}

function describeMissing(name: string): string {
  if (/^\w+:\/\/|^git@/.test(name))
    return 'nothing is downloaded. Add that repository as a submodule or an npm package, and name its file.';
  return `no file is at "${name}", from this directory or in an installed package. Install the dependencies or the submodules, or correct the name.`;
}

/** Rewrites each `module`, which a base gives from its own directory, to start at the root that holds it. */
function anchorModules(layer: Layer, directory: string, roots: readonly string[]): Layer {
  const hooks = Object.entries(layer.hooks ?? {}).map(([name, hook]) => {
    if (hook.module === undefined) return [name, hook];
    const path = resolve(directory, hook.module);
    const root = roots.find((each) => isInside(each, path));
    return [name, { ...hook, module: root ? relative(root, path) : path }];
  });
  return { ...layer, hooks: Object.fromEntries(hooks) };
}

/** Hooks and agents merge by name, and `use` adds up. Any other key is replaced. */
function mergeFile(lower: Layer, upper: Layer): Layer {
  return {
    ...lower,
    ...upper,
    use: { ...lower.use, ...upper.use },
    hooks: mergeByName(lower.hooks, upper.hooks, overrideHook),
    agents: mergeByName(lower.agents, upper.agents, (below, above) => ({ ...below, ...above })),
  };
}

function mergeByName<Value>(
  lower: Record<string, Value> | undefined,
  upper: Record<string, Value> | undefined,
  merge: (below: Value | undefined, above: Value) => Value,
): Record<string, Value> {
  const merged = new Map(Object.entries(lower ?? {}));
  for (const [name, value] of Object.entries(upper ?? {})) merged.set(name, merge(merged.get(name), value));
  return Object.fromEntries(merged);
}
