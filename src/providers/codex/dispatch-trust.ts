import { join } from 'node:path';
import { readTable } from '../../system/edit/toml-edit.ts';
import { resolveRealPath } from '../../system/files.ts';
import { readTomlSettings } from '../shared/read-settings.ts';

/**
 * Gives the trust of the user's hooks under the keys that a dispatched Codex will look for. Codex keys trust by the
 * hooks file's path, and resolves symlinks in it only when CODEX_HOME is set. A dispatch sets it, so behind a symlinked
 * `~/.codex` those hooks would be skipped.
 */
export function rekeyTrust(home: string): [key: string, hash: string][] {
  const real = resolveRealPath(home);
  if (real === home) return [];
  const state = readTable(readTomlSettings(join(home, 'config.toml')), ['hooks', 'state']) ?? {};
  return Object.entries(state).flatMap(([key, entry]): [string, string][] => {
    const { trusted_hash: hash, enabled } = Object(entry);
    const isCarried = key.startsWith(`${home}/`) && typeof hash === 'string' && enabled !== false;
    return isCarried ? [[real + key.slice(home.length), hash]] : [];
  });
}
