import type { GuardSettings } from '../../builtins/guard.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import { filterFiles } from './match-files.ts';

export function readGuardSettings(hook: ConfiguredHook, root: string): GuardSettings {
  return {
    options: hook.with ?? {},
    covers: (path) => filterFiles(hook, [path], root).length > 0,
    filter: (files, paths) => filterFiles({ files }, paths, root),
  };
}
