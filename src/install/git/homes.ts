// One clone can be installed from several homes, such as a host's and a dev container's. Each leaves a file in the git
// directory that says where its state is, because a git client with a window of its own lacks the shell's variables.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Workspace } from '../../git/workspace.ts';
import { listDirectory } from '../../system/files.ts';
import { hashedName } from '../../system/hash.ts';
import { realHomeDirectory, statePath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';

/** `choose_home` in shim.sh reads the files in it. */
export const homesFolder = 'agenthooks/homes';

export function ownHomePath({ commonDirectory }: Workspace): string {
  return join(commonDirectory, homesFolder, hashedName(realHomeDirectory()));
}

/**
 * This home's file: its variables, and the core.hooksPath that it sees, so that a new one shows as a change. With the
 * `earlier` text, the variables stay as they were, since the caller may lack those of the install.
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
