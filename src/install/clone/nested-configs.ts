import { join } from 'node:path';
import { configNames } from '../../config/config-files.ts';
import { splitOnNul, tryGit } from '../../git/run-git.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { pathExists } from '../../system/files.ts';

/** Names the configs in subdirectories, which nothing reads. `basePaths` are those that `extends` does read. */
export function checkNestedConfigs({ root, gitDirectory }: Workspace, basePaths: readonly string[]): Diagnosis[] {
  if (!gitDirectory) return [];
  const names = [...configNames.repository, ...configNames.local].map((name) => `*/${name}`);
  const listed = tryGit(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...names], {
    cwd: root,
  });
  const unread = [...new Set(splitOnNul(listed.stdout))].filter(
    (path) => !path.endsWith('/') && pathExists(join(root, path)) && !basePaths.includes(join(root, path)),
  );
  if (unread.length === 0) return [];
  const shown = [...unread.slice(0, 5), ...(unread.length > 5 ? [`and ${unread.length - 5} more`] : [])].join(', ');
  return [
    {
      isBroken: false,
      problem: `Only the config at the root is read, and not ${shown}.`,
      fix: 'Move those hooks to it, with "dir" to run them in their directory',
    },
  ];
}
