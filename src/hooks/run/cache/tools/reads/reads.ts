// What a run turned out to depend on. It is kept beside the pass, which counts only while all of it stays the same.
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Dependencies } from '../../../../../builtins/tools/tool.ts';
import { isInside } from '../../../../../system/paths.ts';
import { listUpwards } from '../../../tools/project-tools.ts';
import { type DiskView, hashBytes, isInstalled, missing } from '../disk-view.ts';
import { listIgnoredFiles } from '../keys/ignored-files.ts';
import type { Site } from '../keys/installation.ts';
import { listImportLookups, listLookups } from './module-lookups.ts';
import type { Trace } from './trace.ts';

interface Reads {
  /** A file with a hash may get a new stamp and still be the same. */
  files: [path: string, stamp: string, hash?: string][];
  folders: [path: string, hashOfNames: string][];
  variables: string[];
  hashOfValues: string;
  /** Of the ignored paths, if it loaded native code. That is how import resolvers look for files, out of our sight. */
  hashOfIgnored?: string;
}

export interface FinishedRun {
  trace: Trace;
  /** The files that the tool said it read. */
  listed: readonly string[];
  /** The files that it was given, as absolute paths. */
  given: readonly string[];
  /** When it began to load its own code, and when it was free to look at the project. */
  launchedAt: number;
  startedAt: number;
}

// They differ between an agent and a terminal, and decide only how output looks or where temporary files go.
const harmlessVariable = /^(TERM|COLORTERM|FORCE_COLOR|NO_COLOR|NODE_DISABLE_COLORS|TMUX|TMP|TMPDIR|TEMP|PWD|PATH)$/;
const harmlessPath = /^\/(dev(?!\/shm)|proc|sys)\/|\.tsbuildinfo$/;

/** The record of a run, as text. Throws if it cannot be trusted, as when a file changed while the tool ran. */
export async function recordReads(run: FinishedRun, dependencies: Dependencies, site: Site): Promise<string> {
  const { workspace, env, view } = site;
  const { trace, launchedAt, startedAt } = run;
  if (trace.untraced.length > 0) throw new Error(`it read from ${trace.untraced[0]}`);
  if (trace.programs.length > 0 && !dependencies.isLauncher) throw new Error('it started a program');
  const isNative = trace.modules.some((path) => path.endsWith('.node'));
  if (isNative && dependencies.scope === 'file') throw new Error('it loaded native code');
  const ignored = isNative ? await listIgnoredFiles(workspace.root, env) : [];
  const manifests = ignored.filter((path) => /(package|[jt]sconfig[^/]*)\.json$/.test(path));
  const present = new Set([...trace.present, ...trace.modules, ...run.listed]);
  // Git says nothing of new files and settings outside the repository.
  const outside = new Set(
    run.listed.filter((path) => !isInstalled(path) && !isInside(workspace.root, path)).map(dirname),
  );
  const folders = [...new Set([...trace.listed, ...outside])].filter((path) => !harmlessPath.test(path));
  const settings = [...outside].flatMap((folder) => listUpwards(folder, dependencies.settings ?? []));
  const paths = listPaths(
    run,
    [...settings, ...manifests.map((path) => join(workspace.root, path))],
    dependencies,
    view,
  );
  const isNew = (path: string): boolean => {
    const ctimeMs = view.stat(path)?.ctimeMs ?? 0;
    // Node takes longer to start than a file system's clock to tick, unless that keeps whole seconds.
    return ctimeMs >= (isInstalled(path) ? launchedAt : startedAt) - (ctimeMs % 1000 === 0 ? 2000 : 0);
  };
  const hasChanged = (path: string): boolean =>
    view.stat(path) ? view.stat(path)?.isFile() === true && isNew(path) : present.has(path);
  const changed = paths.find(hasChanged) ?? folders.find(isNew);
  if (changed) throw new Error(`${changed} changed while it ran`);
  // A launcher copies the whole environment.
  const obeyed = dependencies.isLauncher ? [] : trace.variables.filter((name) => !harmlessVariable.test(name));
  const variables = [...new Set([...obeyed, 'NODE_OPTIONS', 'NODE_PATH'])].sort();
  return JSON.stringify({
    files: paths.map((path) =>
      view.stat(path)?.isFile() && !isInstalled(path)
        ? [path, view.stamp(path), view.hash(path)]
        : [path, view.stamp(path)],
    ),
    folders: folders.sort().map((path) => [path, hashNames(path, view)]),
    variables,
    hashOfValues: hashValues(variables, env),
    hashOfIgnored: isNative ? hashBytes(ignored.join('\0')) : undefined,
  } satisfies Reads);
}

/** The first thing in a record that is no longer as it was, if there is one. */
export async function findChangedRead(record: string, { workspace, env, view }: Site): Promise<string | undefined> {
  const { files, folders, variables, hashOfValues, hashOfIgnored }: Reads = JSON.parse(record);
  if (hashValues(variables, env) !== hashOfValues) return 'a variable';
  if (hashOfIgnored && hashBytes((await listIgnoredFiles(workspace.root, env)).join('\0')) !== hashOfIgnored)
    return 'an ignored file';
  const isSame = ([path, stamp, hash = missing]: Reads['files'][number]): boolean =>
    view.stamp(path) === stamp || (hash !== missing && view.hash(path) === hash);
  return (files.find((file) => !isSame(file)) ?? folders.find(([path, hash]) => hashNames(path, view) !== hash))?.[0];
}

function listPaths(
  { trace, listed, given }: FinishedRun,
  others: string[],
  { scope }: Dependencies,
  view: DiskView,
): string[] {
  const modules = new Set(trace.modules);
  const packages = new Set(trace.modules.map((path) => /.*\/node_modules\/[^/]+/.exec(path)?.[0]));
  // Each formatted file has its own key. It bears on the others only as their settings, or through a plugin.
  const areApart = scope === 'file' && (given.length === 1 || packages.size === 1);
  const apart = new Set(
    areApart ? given.filter((path) => !modules.has(path) && !/^\.|^package\./.test(basename(path))) : [],
  );
  const read = [...trace.looked, ...trace.present, ...trace.modules, ...listed].filter((path) => !apart.has(path));
  // Settings in TypeScript are read as text, and compiled.
  const ownCode = read.filter((path) => !isInstalled(path) && (modules.has(path) || /\.config\.[cm]?ts$/.test(path)));
  const lookups = [
    ...[...new Set(ownCode)].flatMap((path) => listImportLookups(path, view)),
    ...trace.required.map((note) => JSON.parse(note)).flatMap(([folder, name]) => listLookups(folder, name, view)),
  ];
  const all = [...read, ...others, ...trace.programs.filter(isAbsolute), ...lookups];
  return [...new Set(all)].filter((path) => !harmlessPath.test(path)).sort();
}

function hashNames(folder: string, view: DiskView): string {
  return hashBytes(view.list(folder).join('/'));
}

function hashValues(names: readonly string[], env: NodeJS.ProcessEnv): string {
  return hashBytes(JSON.stringify(names.map((name) => (name === '*' ? Object.keys(env).sort() : env[name]))));
}
