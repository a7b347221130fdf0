type ColdModules = Record<string, () => unknown>;

let modules: ColdModules | undefined;
let libraries: ColdModules | undefined;

/**
 * The build turns each `import()` in snapshot code into a call of this function. The cold bundle has its own copy of
 * any module that both use, so no module-level state or class identity crosses an `import()`.
 */
export function loadColdModule(path: string): unknown {
  modules ??= compileAsset('cold', loadLibrary);
  return modules[path]?.();
}

function loadLibrary(name: string): unknown {
  const builtIn = process.getBuiltinModule(name);
  if (builtIn) return builtIn;
  libraries ??= compileAsset('libraries', process.getBuiltinModule);
  return libraries[name]?.();
}

function compileAsset(name: string, require: (name: string) => unknown): ColdModules {
  const { getRawAsset } = process.getBuiltinModule('node:sea');
  const { Script } = process.getBuiltinModule('node:vm');
  const read = (extension: string): Buffer => Buffer.from(getRawAsset(`${name}.${extension}`));
  const script = new Script(read('cjs').toString('latin1'), { cachedData: read('cache') });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require);
  return bundle.exports;
}
