// Loads the code that is not in the snapshot. Only code that the build generates calls this module.
type LazyModules = Record<string, () => unknown>;

let listShared: () => unknown[] = () => [];
const bundles: { lazy?: LazyModules; checks?: LazyModules } = {};
let libraries: LazyModules | undefined;

/** Takes the snapshot's exports. The lazy bundle uses these and has no copies, so both see the same module state. */
export function shareWithLazyBundle(list: () => unknown[]): void {
  listShared = list;
}

/** What each `import()` in snapshot code becomes. */
export function loadLazyModule(path: string): unknown {
  const name = chooseBundle(path);
  bundles[name] ??= compileAsset(name, loadLibrary, listShared());
  return bundles[name][path]?.();
}

/**
 * Which bundle holds a module. The checks and the tools' cache have their own, because they run on every edit and commit,
 * and loading the other two bundles would take longer than they do.
 */
export function chooseBundle(path: string): 'lazy' | 'checks' {
  return /\/(checks|cache\/tools)\//.test(path) ? 'checks' : 'lazy';
}

function loadLibrary(name: string): unknown {
  const builtIn = process.getBuiltinModule(name);
  if (builtIn) return builtIn;
  libraries ??= compileAsset('libraries', process.getBuiltinModule);
  return libraries[name]?.();
}

function compileAsset(name: string, require: (name: string) => unknown, shared: unknown[] = []): LazyModules {
  const { getRawAsset } = process.getBuiltinModule('node:sea');
  const { Script } = process.getBuiltinModule('node:vm');
  const read = (extension: string): Buffer => Buffer.from(getRawAsset(`${name}.${extension}`));
  // The compiled code follows its length, in a slot with room to spare.
  const slot = read('cache');
  const cachedData = slot.subarray(4, 4 + slot.readUInt32LE());
  const script = new Script(read('cjs').toString('latin1'), { filename: `${name}.cjs`, cachedData });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require, (index: number) => shared[index]);
  return bundle.exports;
}
