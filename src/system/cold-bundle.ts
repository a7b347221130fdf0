type ColdModules = Record<string, () => unknown>;

let modules: ColdModules | undefined;

/**
 * The build turns each `import()` in snapshot code into a call of this function. The cold bundle has its own copy of
 * any module that both use, so no module-level state or class identity crosses an `import()`.
 */
export function loadColdModule(path: string): unknown {
  modules ??= compileColdBundle();
  return modules[path]?.();
}

function compileColdBundle(): ColdModules {
  const { getRawAsset } = process.getBuiltinModule('node:sea');
  const { Script } = process.getBuiltinModule('node:vm');
  const { createRequire } = process.getBuiltinModule('node:module');
  const readAsset = (name: string): Buffer => Buffer.from(getRawAsset(name));
  const script = new Script(readAsset('cold.cjs').toString('latin1'), { cachedData: readAsset('cold.cache') });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, createRequire(process.execPath));
  return bundle.exports;
}
