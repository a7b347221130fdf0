// Loads the code that is not in the snapshot. Only code that the build generates calls this module.
type LazyModules = Record<string, () => unknown>;

let listShared: () => unknown[] = () => [];
let modules: LazyModules | undefined;
let libraries: LazyModules | undefined;

/** Takes the snapshot's exports. The lazy bundle uses these and has no copies, so both see the same module state. */
export function shareWithLazyBundle(list: () => unknown[]): void {
  listShared = list;
}

/** What each `import()` in snapshot code becomes. */
export function loadLazyModule(path: string): unknown {
  modules ??= compileAsset('lazy', loadLibrary, listShared());
  return modules[path]?.();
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
  const script = new Script(read('cjs').toString('latin1'), { filename: `${name}.cjs`, cachedData: read('cache') });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require, (index: number) => shared[index]);
  return bundle.exports;
}
