// `install` as a step of `npm install`, where nobody asked for it and nobody may be watching.
import type { Workspace } from '../../git/workspace.ts';
import { resolveRealPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';

/** Whether we run in a package's install script. npm, pnpm, Yarn and Bun all name the script in this variable. */
export function isPackageInstallScript(): boolean {
  return /^((pre|post)?(prepare|install)|prepublish)$/.test(process.env.npm_lifecycle_event ?? '');
}

/** Why `install` should do nothing here. Undefined for a checkout that someone works in. */
export function findReasonToSkip({ root, gitDirectory }: Workspace): string | undefined {
  const { npm_command: command, INIT_CWD: origin, _PACOTE_NO_PREPARE_: gitDependency } = process.env;
  if (!gitDirectory) return 'this is not a git repository';
  if (command === 'pack' || command === 'publish') return 'the package is being packed';
  const isElsewhere = origin !== undefined && !isInside(root, resolveRealPath(origin));
  const isDependency = gitDependency !== undefined || process.cwd().split('/').includes('node_modules');
  return isElsewhere || isDependency ? 'the package is being installed from another project' : undefined;
}
