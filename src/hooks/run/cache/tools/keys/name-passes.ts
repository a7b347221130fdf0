// The keys under which a built-in tool's passes are kept: hashes of all that is known to matter before it runs.
import { dirname, join, resolve } from 'node:path';
import { tools } from '../../../../../builtins/tools/table.ts';
import type { Dependencies } from '../../../../../builtins/tools/tool.ts';
import type { ConfiguredHook } from '../../../../../config/config.ts';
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
  const { root, gitDirectory } = context.workspace;
  if (scope === 'project' && !gitDirectory) throw new Error('without git, the files of a project are not known');
  if (files.length > limit('cacheFiles', 10_000)) throw new Error('there are too many files');
  const project = Promise.all([
    scope === 'project' && view.hashProject(),
    scope === 'project' && ignored && stampIgnoredFiles(root, ignored, context.env),
  ]);
  const site = { cwd: join(root, directory), env: createEnvironment(hook, context, directory), view };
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
  const shared = hashBytes(
    JSON.stringify([getVersion(), hook.run, hook.output, hook.env, site.cwd, obeyed.sort(), installation, contents]),
  );
  const settingsOf = memoize((folder) => {
    const paths = findSettings(folder, dependencies, site);
    return { content: JSON.stringify(paths.map((path) => [path, view.hash(path)])), stamps: paths.map(view.stamp) };
  });
  const units = (takesFiles(hook) ? files : [undefined]).map((file): Unit => {
    const path = resolve(site.cwd, file ?? '.');
    if (file && opaque?.test(view.readText(path))) throw new Error(`${file} leads to other files`);
    const settings = settingsOf(file ? dirname(path) : path);
    const [content, circumstances] = [view.hash(path), hashBytes(`${shared} ${path}\0${settings.content}`)];
    const history = { own: view.stamp(path), settings: settings.stamps.join() };
    return { file, content, circumstances, key: hashBytes(circumstances + content), history };
  });
  if (dependencies.sharesSettings && new Set(units.map(({ history }) => history.settings)).size > 1)
    throw new Error('the files have different settings');
  return { site, units };
}
