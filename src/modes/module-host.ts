import { realpathSync } from 'node:fs';
import { lenderVariable } from '../hooks/run/tools/project-tools.ts';
import type { Hook } from '../protocol/index.ts';
import { describeError } from '../system/errors.ts';
import { statePath } from '../system/paths.ts';
import { readStdin, writeFully, writeStderr } from '../system/stdio.ts';

/** The process that runs one `module` hook: the event comes on stdin, and the verdict leaves on descriptor 3. */
export async function hostModule(path: string): Promise<number> {
  // Until the hook returns, running out of things to wait for is a failure too.
  process.exitCode = 1;
  const fail = (error: unknown): number => {
    const frames =
      (error instanceof Error && error.stack?.split('\n').filter((line) => /^\s+at .*file:\/\//.test(line))) || [];
    writeStderr(`${[describeError(error), ...frames].join('\n')}\n`);
    return 1;
  };
  process.prependListener('uncaughtException', (error) => process.exit(fail(error)));
  try {
    const event = JSON.parse(readStdin(Number.POSITIVE_INFINITY).bytes.toString());
    const { default: hook } = await importHook(path);
    if (typeof hook !== 'function') throw new Error(`${path} must export a function as its default.`);
    writeFully(3, JSON.stringify((await hook(event)) ?? {}));
    return 0;
  } catch (error) {
    return fail(error);
  }
}

function importHook(path: string): Promise<{ default?: Hook }> {
  const { enableCompileCache, flushCompileCache, registerHooks } = process.getBuiltinModule('node:module');
  const { Script, constants } = process.getBuiltinModule('node:vm');
  const { pathToFileURL } = process.getBuiltinModule('node:url');
  const url = pathToFileURL(realpathSync(path)).href;
  // Stripping types takes longer than all the rest of the call. Node caches the result, under the umask.
  const umask = process.umask(0o077);
  enableCompileCache(statePath('cache', 'modules'));
  // A hook is an ES module even in a package that says it is CommonJS.
  registerHooks({
    resolve(specifier, context, next) {
      try {
        return next(specifier, context);
      } catch (error) {
        const lender = process.env[lenderVariable];
        if (!lender || /^[./#]|^file:/.test(specifier)) throw error;
        // A package that only the main checkout has.
        return next(specifier, { ...context, parentURL: pathToFileURL(`${lender}/`).href });
      }
    },
    load: (each, context, next) =>
      next(each, each.endsWith('.ts') && each === url ? { ...context, format: 'module-typescript' } : context),
  });
  process.umask(umask);
  // A snapshot build has no `import()` of its own.
  const script = new Script('(url) => import(url)', {
    importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  });
  return script.runInThisContext()(url).finally(flushCompileCache);
}
