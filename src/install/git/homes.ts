// One clone can be installed from several homes, such as a host's and a dev container's. Each leaves a file in the git
// directory that says where its state is, because a git client with a window of its own lacks the shell's variables.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Workspace } from '../../git/workspace.ts';
import { listDirectory } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { realHomeDirectory, statePath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';

const homesFolder = 'agenthooks/homes';

/** For a shim. It exports the variables of the caller's own home, or else of another of the same user. */
export const chooseHomeScript = `found=
  for each in "$common/${homesFolder}"/*; do
    [ -r "$each" ] && . "$each" || continue
    [ "$home" = "$HOME" ] && found=$each && break
    [ -O "$state/launcher" ] && found=$each
  done
  if [ -n "$found" ]; then
    . "$found"
    export AGENTHOOKS_HOME="$state"
    [ -z "$config" ] || export XDG_CONFIG_HOME="$config"
  fi`;

export function ownHomePath({ commonDirectory }: Workspace): string {
  return join(commonDirectory, homesFolder, hashedName(realHomeDirectory()));
}

/**
 * It also holds the core.hooksPath that this home sees, so that a new one shows as a change. The variables are kept from
 * `earlier`, if that is given.
 */
export function renderOwnHome(hooksPath = '', earlier?: string): string {
  const values = { home: realHomeDirectory(), state: statePath(), config: process.env.XDG_CONFIG_HOME ?? '' };
  const lines = Object.entries(values).map(([name, value]) => `${name}=${quoteForShell(value)}\n`);
  return `${earlier?.split(/^hooks_path=/m)[0] ?? lines.join('')}hooks_path=${quoteForShell(hooksPath)}\n`;
}

/** Whether an `uninstall` from this home must leave the clone wired for another. */
export function staysWired(workspace: Workspace): boolean {
  return hasOtherHomes(workspace) && existsSync(ownHomePath(workspace));
}

export function hasOtherHomes(workspace: Workspace): boolean {
  const own = basename(ownHomePath(workspace));
  return listDirectory(join(workspace.commonDirectory, homesFolder)).some((name) => name !== own);
}
