import { dirname, join } from 'node:path';
import { makeSharedDirectory } from '../../git/repository/shared-files.ts';
import { debugError } from '../../system/debug.ts';
import { readTextIfPresent, writeFileAtomically } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { ancestors } from '../../system/process/processes.ts';

/** Whether the git command above us has yet to show these notices. One commit calls up to four hooks. */
export function isFirstTelling(gitDirectory: string, notices: readonly string[]): boolean {
  const git = ancestors().find(({ name }) => name === 'git');
  if (!git) return true;
  const path = join(gitDirectory, 'agenthooks', 'told');
  const mark = sha256(JSON.stringify([git.pid, git.started, notices]));
  try {
    if (readTextIfPresent(path) === mark) return false;
    makeSharedDirectory(dirname(path));
    writeFileAtomically(path, mark, 0o644);
  } catch (error) {
    // The git directory is read-only in some sandboxes. The person then hears it again.
    debugError('recording that a notice was shown', error);
  }
  return true;
}
