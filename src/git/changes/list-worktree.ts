import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitAsync, splitOnNul } from '../run-git.ts';
import { submoduleMode } from './changes.ts';

const args = ['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'];
// An untracked path, or a tag, mode, id and stage before a tracked one.
const entryPattern = /^(?:\? |\S (\d+) \S+ \d\t)(.*)$/s;

/** Every path that git does not ignore, tracked or not, also inside submodules and nested clones. Some may be deleted. */
export async function listWorktree(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const paths: string[] = [];
  for (const entry of splitOnNul(await gitAsync(args, { cwd: root, env }))) {
    const [, mode, path = ''] = entryPattern.exec(entry) ?? [];
    if (mode !== submoduleMode && !path.endsWith('/')) paths.push(path);
    else if (existsSync(join(root, path, '.git'))) {
      for (const inner of await listWorktree(join(root, path), env)) paths.push(join(path, inner));
    }
  }
  return paths;
}
