import { builtins } from '../../../builtins/table.ts';
import { configNames, findConfigPaths } from '../../../config/config-files.ts';
import { readConfig } from '../../../config/config-on-disk.ts';
import { parseYaml } from '../../../config/parse-yaml.ts';
import { providers } from '../../../providers/table.ts';
import type { Project } from '../detect/project.ts';
import { addHooks } from '../draft/add-hooks.ts';
import { type DraftSettings, nameUniquely, spareConfig } from '../draft/draft.ts';
import type { ConvertedHook } from './shared/conversion.ts';

const localHeading = '# Your own hooks, merged over agenthooks.yaml by name. Do not commit this file.\nhooks:\n';

/** Plans adding converted hooks to the config and the local file, under names that are free. Returns those names. */
export function writeHooks(project: Project, configPath: string, drafts: readonly ConvertedHook[]): string[] {
  const [localPath = project.path(configNames.local[0])] = findConfigPaths('local', project.path());
  const taken = listTakenNames(project, [configPath, localPath]);
  const wishes = drafts.map((hook) =>
    taken.includes(hook.name) ? { ...hook, name: `${hook.name}-${hook.on}` } : hook,
  );
  const hooks = nameUniquely(wishes.map(spareConfig), taken);
  const names = new Map(hooks.map(({ id, name }) => [id, name]));
  const toNames = (ids?: string[]): string[] | undefined => ids?.map((id) => names.get(id) ?? id);
  const withNames = <Settings extends DraftSettings>(settings: Settings): Settings => ({
    ...settings,
    after: toNames(settings.after),
    waitFor: toNames(settings.waitFor),
  });
  const shared = hooks.filter(({ isLocalOnly }) => !isLocalOnly).map(withNames);
  const own = hooks.flatMap(({ name, local }) => (local ? { ...withNames(local), name } : []));
  if (shared.length > 0) project.edits.edit(configPath, (text = '') => addHooks(text, shared));
  if (own.length > 0) project.edits.edit(localPath, (text = localHeading) => addHooks(text, own));
  return hooks.map(({ name }) => name);
}

/** Throws if a config on disk is invalid, since nothing can be added to it safely. */
function listTakenNames(project: Project, paths: readonly string[]): string[] {
  const inForce = readConfig(project.workspace, providers, builtins).hooks.filter(({ layer }) => layer !== 'user');
  // The planned text also has a new config's hooks, and those that are turned off.
  const written = paths.flatMap((path) => {
    const { use = [], hooks } = parseYaml(project.edits.read(path) ?? '').value as { use?: string[]; hooks?: object };
    return [use, Object.keys(hooks ?? {})].flat();
  });
  return [...inForce.map(({ name }) => name), ...written];
}
