import { dirname, join, resolve } from 'node:path';
import type { Dependencies } from '../../../../../builtins/tools/tool.ts';
import { homeDirectory } from '../../../../../system/paths.ts';
import { listUpwards } from '../../../tools/project-tools.ts';
import type { Site } from './installation.ts';

/** The settings files that a tool could use for a folder, and those that they build on. */
export function findSettings(
  folder: string,
  { settings = [], bases }: Dependencies,
  { workspace, env, view }: Site,
): string[] {
  const home = env.HOME || homeDirectory();
  const homes = [home, join(home, '.config'), join(home, 'Library/Application Support'), env.XDG_CONFIG_HOME || home];
  const isFile = (path: string): boolean => view.stat(path)?.isFile() === true;
  const listPlaces = (name: string): string[] => {
    if (name.startsWith('~/')) return homes.map((each) => each + name.slice(1));
    if (name.startsWith('.git/')) return [join(workspace.commonDirectory, name.slice(5))];
    return listUpwards(folder, [name]);
  };
  const files = new Set(settings.flatMap(listPlaces).filter(isFile));
  for (const file of bases ? files : []) {
    const values = [...view.readText(file).matchAll(new RegExp(bases ?? '', 'g'))].map(([, value]) => value);
    for (const [, name = ''] of values.join().matchAll(/["']([^"']*)["']/g)) {
      const found = listCandidates(name.replace(/^~/, home), dirname(file)).filter(isFile);
      // To Biome, `//` means the settings at the root.
      if (found.length === 0 && name !== '//') throw new Error(`${file} builds on a file that we cannot find`);
      for (const base of found) files.add(base);
    }
  }
  return [...files];
}

/** The files that a name may mean: as a path, or in a package. */
function listCandidates(name: string, folder: string): string[] {
  const inPackages = /^[./]/.test(name) ? [] : listUpwards(folder, [`node_modules/${name}`]);
  return [resolve(folder, name), ...inPackages].flatMap((path) => [path, `${path}.json`, `${path}/tsconfig.json`]);
}
