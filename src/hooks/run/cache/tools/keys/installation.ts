// Which copy of a tool would run, told without starting it.
import { closeSync, openSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Dependencies } from '../../../../../builtins/tools/tool.ts';
import type { Workspace } from '../../../../../git/workspace.ts';
import { homeDirectory } from '../../../../../system/paths.ts';
import { findProgram } from '../../../../../system/process/find-program.ts';
import { listUpwards } from '../../../tools/project-tools.ts';
import { type DiskView, isInstalled } from '../disk-view.ts';

export interface Site {
  workspace: Workspace;
  cwd: string;
  /** The one that the tool gets. */
  env: NodeJS.ProcessEnv;
  view: DiskView;
}

type Describe = (found: string, real: string, site: Site) => unknown[];

// What package managers rewrite at each install, in node_modules.
const installRecords = ['.package-lock.json', '.modules.yaml', '.pnpm/lock.yaml', '.yarn-state.yml', '.yarn-integrity'];

const describers: Record<Dependencies['runtime'], Describe> = {
  node: describeNodeTool,
  python: describePythonTool,
  native: describeNativeTool,
};

/** Facts that change with the installed tool. Throws for a version manager's stub, which could start any version. */
export function describeInstallation(program: string, runtime: Dependencies['runtime'], site: Site): unknown[] {
  const found = findProgram(program, site.env.PATH, site.cwd);
  if (!found) throw new Error(`${program} is not installed`);
  const real = realpathSync.native(found);
  return [real, site.view.stamp(real), describers[runtime](found, real, site)];
}

/** The packages that are there to be found. The files that it loads from them are traced. */
function describeNodeTool(found: string, real: string, { cwd, env, view }: Site): unknown[] {
  if (!isInstalled(found) && !isInstalled(real)) throw new Error(`${found} is not from an npm package`);
  const folders = new Set([cwd, dirname(found)].flatMap((start) => listUpwards(start, ['node_modules'])));
  const node = findProgram('node', env.PATH, cwd);
  return [
    node && view.stamp(node),
    ...[...folders]
      .filter((folder) => view.stat(folder))
      .map((folder) => [
        // Other tools keep their caches and temporary files under hidden names.
        view.list(folder).filter((name) => !name.startsWith('.')),
        view.list(join(folder, '@types')),
        installRecords.map((name) => view.stamp(join(folder, name))),
      ]),
  ];
}

/** The tool's own files, and the packages around it. Installing one, even at the same version, rewrites its RECORD. */
function describePythonTool(found: string, real: string, { env, view }: Site): unknown[] {
  const list = (folder: string): string[] => view.list(folder).filter((name) => name !== '__pycache__');
  const stampAll = (path: string): unknown => [view.stamp(path), list(path).map((name) => stampAll(join(path, name)))];
  const findPackages = (prefix: string): string[] =>
    list(join(prefix, 'lib'))
      .filter((name) => name.startsWith('python'))
      .flatMap((name) => ['site-packages', 'dist-packages'].map((each) => join(prefix, 'lib', name, each)));
  const describePackages = (folder: string): unknown =>
    list(folder).map((name) => [name, name.endsWith('.dist-info') && view.stamp(join(folder, name, 'RECORD'))]);
  const prefix = dirname(dirname(real));
  const own = findPackages(prefix).flatMap((folder) => (list(folder).includes(basename(found)) ? folder : []));
  if (own.length === 0) throw new Error(`the package behind ${found} is not beside it`);
  const others = [join(homeDirectory(), '.local'), '/usr/local'].flatMap(findPackages);
  return [
    view.stamp(join(prefix, 'bin/python3')),
    own.map((folder) => stampAll(join(folder, basename(found)))),
    [...findPackages(prefix), ...others, ...(env.PYTHONPATH?.split(':') ?? [])].map(describePackages),
    env.PYTHONPATH,
  ];
}

function describeNativeTool(found: string, real: string, site: Site): unknown[] {
  if (site.view.stat(join(dirname(found), 'rustup'))?.ino === site.view.stat(real)?.ino) return describeRustup(site);
  if (basename(real) !== basename(found) || found.includes('/shims/') || isScript(real))
    throw new Error(`${found} may stand for another program`);
  return [];
}

/** What picks the toolchain behind one of rustup's stubs. */
function describeRustup({ cwd, env, view }: Site): unknown[] {
  const home = env.RUSTUP_HOME || join(homeDirectory(), '.rustup');
  const settings = [join(home, 'settings.toml'), ...listUpwards(cwd, ['rust-toolchain', 'rust-toolchain.toml'])];
  return [
    env.RUSTUP_TOOLCHAIN,
    settings.map(view.hash),
    view.list(join(home, 'toolchains')).map((name) => view.stamp(join(home, 'toolchains', name, 'bin/rustfmt'))),
  ];
}

function isScript(path: string): boolean {
  const [descriptor, start] = [openSync(path, 'r'), Buffer.alloc(2)];
  try {
    readSync(descriptor, start);
    return start.toString() === '#!';
  } finally {
    closeSync(descriptor);
  }
}
