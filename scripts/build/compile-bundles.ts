// A module hook that the packed executable runs in the build's work folder. V8 compiles a function when it is first
// called, so this loads each module, asks for help, which loads every command, and runs the checks on a few files.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Script } from 'node:vm';
import { checks } from '../../src/builtins/checks/table.ts';
import type * as Cli from '../../src/cli/main.ts';
import type * as Checks from '../../src/hooks/run/checks/run-check.ts';
import type { RunContext } from '../../src/hooks/run/context.ts';

type Loaders = Record<string, () => unknown>;

const samples = {
  'sample.json': '{ "a": [1, "b", true, null] }\n',
  'sample.yaml': `# a\nb:\n  - c: 1\n    d: [e, 'f', "g"]\nh: |\n  i\n`,
  'sample.toml': '# a\n[b]\nc = ["d", 1, { e = true }]\n',
};

export default async function compileBundles(): Promise<void> {
  const { table } = createRequire(import.meta.url)(resolve('shared.cjs'));
  const open = (name: string, load: (name: string) => unknown): Loaders => {
    const script = new Script(readFileSync(`${name}.cjs`, 'latin1'), { filename: `${name}.cjs` });
    const bundle: { exports: Loaders } = { exports: {} };
    script.runInThisContext()(bundle, load, (index: number) => table[index]);
    for (const loadModule of Object.values(bundle.exports)) loadModule();
    process.on('exit', () => writeFileSync(`${name}.compiled`, script.createCachedData()));
    return bundle.exports;
  };
  await rehearseChecks(
    open('checks', process.getBuiltinModule)['src/hooks/run/checks/run-check.ts']?.() as typeof Checks,
  );
  const libraries = open('libraries', process.getBuiltinModule);
  const lazy = open('lazy', (name) => process.getBuiltinModule(name) ?? libraries[name]?.());
  const cli = lazy['src/cli/main.ts']?.() as typeof Cli;
  await cli.runCli(['--help']);
}

async function rehearseChecks({ createCheckRunner }: typeof Checks): Promise<void> {
  for (const [name, content] of Object.entries(samples)) writeFileSync(name, content);
  const selections = Object.entries(checks)
    .filter(([, { settings }]) => settings.check)
    .map(([name, { settings }]) => ({
      hook: { ...settings, name, layer: 'repository' as const },
      files: Object.keys(samples).filter((file) => file.match(settings.files?.source ?? '')),
      deleted: [],
      targets: [],
    }));
  const runCheck = createCheckRunner(selections);
  const context = { event: { provider: 'git' }, workspace: { root: '.' } } as RunContext;
  for (const selection of selections) await runCheck(selection, context, []);
}
