import { join } from 'node:path';
import { parseToml, readTable } from '../../system/edit/toml-edit.ts';
import { readTextIfPresent, resolveRealPath } from '../../system/files.ts';

/**
 * Gives the trust of the user's hooks under the keys that a dispatched Codex will look for. Codex keys trust by the
 * hooks file's path, and resolves symlinks in it only when CODEX_HOME is set. A dispatch sets it, so behind a symlinked
 * `~/.codex` those hooks would be skipped.
 */
export function rekeyTrust(home: string): [key: string, hash: string][] {
  const real = resolveRealPath(home);
  if (real === home) return [];
  const path = join(home, 'config.toml');
  const state = readTable(parseToml(readTextIfPresent(path) ?? '', path), ['hooks', 'state']) ?? {};
  return Object.entries(state).flatMap(([key, entry]): [string, string][] => {
    const { trusted_hash: hash, enabled } = Object(entry);
    const isCarried = key.startsWith(`${home}/`) && typeof hash === 'string' && enabled !== false;
    return isCarried ? [[real + key.slice(home.length), hash]] : [];
  });
}
