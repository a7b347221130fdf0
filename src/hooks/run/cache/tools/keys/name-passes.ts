// The keys under which a built-in tool's passes are kept: hashes of all that is known to matter before it runs.
import { dirname, join, resolve } from 'node:path';
import { tools } from '../../../../../builtins/tools/table.ts';
import type { Dependencies } from '../../../../../builtins/tools/tool.ts';
import type { ConfiguredHook } from '../../../../../config/config.ts';
import { resolveRealPath } from '../../../../../system/files.ts';
import { limit } from '../../../../../system/limits.ts';
import { getVersion } from '../../../../../system/version.ts';
import { type Target, takesFiles } from '../../../../match/select-hooks.ts';
import { createEnvironment } from '../../../actions/hook-process.ts';
import type { RunContext } from '../../../context.ts';
import { type DiskView, hashBytes, memoize } from '../disk-view.ts';
import { stampIgnoredFiles } from './ignored-files.ts';
import { describeInstallation, type Site } from './installation.ts';
import { findSettings } from './settings-files.ts';

/** What one pass vouches for: a file, or for a tool that is given none, its directory. */
export interface Unit {
  /** As the tool is given it. */
  file: string | undefined;
  /** The hash of its bytes. */
  content: string;
  /** The hash of everything else. */
  circumstances: string;
  key: string;
  /** The stamps of the file and of its settings, which also show an edit that was taken back. */
  history: { own: string; settings: string };
}

export interface NamedPasses {
  site: Site;
  units: Unit[];
}

export type Surroundings = Pick<RunContext, 'workspace' | 'env' | 'event'>;

/** What a hook's result depends on, if it is a built-in tool that may be answered from the cache. */
export function findDependencies({ builtinTool = '', cache, verbose, interactive }: ConfiguredHook) {
  return cache === false || verbose || interactive ? undefined : tools[builtinTool]?.dependsOn;
}

/** Throws where a pass could not be trusted later. */
export async function namePasses(
  hook: ConfiguredHook,
  dependencies: Dependencies,
  { directory, files }: Target,
  context: Surroundings,
  view: DiskView,
): Promise<NamedPasses> {
  const { scope, runtime, variables, ignored, opaque, programs = [] } = dependencies;
  const { workspace } = context;
  const { root, gitDirectory } = workspace;
  if (scope === 'project' && !gitDirectory) throw new Error('without git, the files of a project are not known');
  if (files.length > limit('cacheFiles', 10_000)) throw new Error('there are too many files');
  const project = Promise.all([
    scope === 'project' && view.hashProject(),
    scope === 'project' && ignored && stampIgnoredFiles(root, ignored, context.env),
  ]);
  const site = { workspace, cwd: join(root, directory), env: createEnvironment(hook, context, directory), view };
  // Git is at work meanwhile.
  const [contents, installation] = await Promise.all([
    project,
    Promise.try(() =>
      [tools[hook.builtinTool ?? '']?.program ?? '', ...programs].map((each) =>
        describeInstallation(each, runtime, site),
      ),
    ),
  ]);
  const obeyed = Object.entries(site.env).filter(([name]) => variables?.test(name));
  const definition = [getVersion(), hook.run, hook.output, hook.env, site.cwd];
  // A linter's plugin may have a rule about dates, such as a TODO that expires or the year in a header.
  const today = scope === 'project' && [new Date().toDateString(), new Date().getUTCDate()];
  const shared = hashBytes(JSON.stringify([definition, obeyed.sort(), installation, contents, today]));
  const settingsOf = memoize((folder) => {
    const paths = findSettings(folder, dependencies, site);
    return { hash: JSON.stringify(paths.map((path) => [path, view.hash(path)])), stamps: paths.map(view.stamp) };
  });
  const units = (takesFiles(hook) ? files : [undefined]).map((file): Unit => {
    const path = resolve(site.cwd, file ?? '.');
    if (file && opaque?.test(view.readText(path))) throw new Error(`${file} leads to other files`);
    // Some tools skip a symlink, and some take the settings of its target.
    const real = resolveRealPath(path);
    const settings = [...new Set([path, real])].map((each) => settingsOf(file ? dirname(each) : each));
    const isExecutable = ((view.stat(path)?.mode ?? 0) & 0o100) !== 0;
    const circumstances = hashBytes([shared, path, real, isExecutable, ...settings.map(({ hash }) => hash)].join('\0'));
    const content = view.hash(path);
    const history = { own: view.stamp(path), settings: settings.map(({ stamps }) => stamps).join() };
    return { file, content, circumstances, key: hashBytes(circumstances + content), history };
  });
  if (dependencies.sharesSettings && new Set(units.map(({ history }) => history.settings)).size > 1)
    throw new Error('the files have different settings');
  return { site, units };
}
