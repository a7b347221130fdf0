import { delimiter, join } from 'node:path';
import type { Workspace } from '../../../git/workspace.ts';
import { debugError } from '../../../system/debug.ts';
import { readTextIfPresent, writeFileAtomically } from '../../../system/files.ts';
import { makePrivateDirectory } from '../../../system/paths.ts';
import { makeScratchFolder } from '../../../system/process/scratch.ts';
import siteCustomize from './sitecustomize.py?raw';

interface Redirect {
  from: string;
  to: string;
  /** A folder that `to` lacks is still imported from `from`. */
  lends?: boolean;
}

/**
 * Gives the PYTHONPATH that has any Python import a project from another checkout than the one that was installed as
 * editable. We cannot know which Python will run. The script that does it is kept in `folder`.
 */
export function redirectEditableInstalls(
  folder: string,
  { from, to, lends }: Redirect,
  env: NodeJS.ProcessEnv,
): string {
  const script = join(folder, 'sitecustomize.py');
  const text = `${siteCustomize}redirect(*${JSON.stringify([from, to])}, lends=${lends ? 'True' : 'False'})\n`;
  if (readTextIfPresent(script) !== text) {
    makePrivateDirectory(folder);
    writeFileAtomically(script, text, 0o600);
  }
  return [folder, env.PYTHONPATH].filter(Boolean).join(delimiter);
}

/** The same for a worktree that borrows the main checkout's environment, whose tests would otherwise run on that one's code. */
export function redirectFromLender({ root, mainRoot, gitDirectory = root }: Workspace, env: NodeJS.ProcessEnv): string {
  const redirect = { from: mainRoot, to: root, lends: true };
  try {
    return redirectEditableInstalls(join(gitDirectory, 'agenthooks', 'python'), redirect, env);
  } catch (error) {
    // The git directory is read-only in some sandboxes.
    debugError("writing Python's redirect", error);
    return redirectEditableInstalls(makeScratchFolder(), redirect, env);
  }
}
