// Git decides that there is something to commit before it calls us, and does not look again after the fixes.
import { existsSync } from 'node:fs';
import { startGit } from '../../git/run-git.ts';
import type { Worktree } from '../../git/workspace.ts';
import { readCommandLine } from '../../system/process/command-line.ts';
import { ancestors } from '../../system/process/processes.ts';

// Git also takes any prefix that is not ambiguous.
const allowingFlag = /^--(allow-empty|am(e|en|end)?)$/;
const flagsWithText = /^(-[a-z]*m|--message)$/;

/** Whether the fixes have taken back all that was staged, in a commit that was not meant to be empty. */
export async function isEmptiedByFixes({ root, gitDirectory }: Worktree): Promise<boolean> {
  // Git sets this for the hooks of `git commit`. A typed `run`, or one ahead of an agent's command, commits nothing.
  if (process.env.GIT_INDEX_FILE === undefined || existsSync(`${gitDirectory}/MERGE_HEAD`)) return false;
  const args = [
    'diff-index',
    '--cached',
    '--name-only',
    '--ita-invisible-in-index',
    '--ignore-submodules=none',
    'HEAD',
  ];
  const { ok, stdout } = await startGit([...args, '--'], { cwd: root });
  return ok && stdout.length === 0 && !allowsEmpty();
}

function allowsEmpty(): boolean {
  const git = ancestors().find(({ name }) => name === 'git');
  const args = (git && readCommandLine(git)?.args) ?? [];
  return args.some((arg, index) => allowingFlag.test(arg) && !flagsWithText.test(args[index - 1] ?? ''));
}
