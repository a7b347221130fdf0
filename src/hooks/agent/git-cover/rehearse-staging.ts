// Stages what a command would stage, in a throwaway index and object directory, so that guards can judge its commit
// before any of it runs. Nobody has approved the command yet, so git gets only its paths and options that we chose.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, tryGit } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { unlessMissing } from '../../../system/files.ts';
import { makeScratch } from '../../../system/process/scratch.ts';
import { type GitCommand, hasFlag } from './git-commands.ts';

// A new index would otherwise fire a hook, and leave its shared half in the repository.
const settings = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false'];
const wholeTree = ':/';

/** Whether it brings in content that no commit or file holds yet, and that a rehearsal therefore cannot see. */
export function bringsUnseenContent({ subcommand, operands }: GitCommand): boolean {
  if (subcommand === 'stash') return ['pop', 'apply', 'branch'].includes(operands[0] ?? '');
  return subcommand === 'apply' || subcommand === 'update-index';
}

/** Calls `judge` while every git that we start sees the index as the last of the commands would commit it. */
export async function rehearseStaging<Result>(
  { root, gitDirectory = '', commonDirectory = gitDirectory }: Workspace,
  commands: readonly GitCommand[],
  judge: () => Promise<Result>,
): Promise<Result> {
  const scratch = makeScratch((freshPath) => {
    const path = freshPath();
    mkdirSync(path, 0o700);
    return path;
  });
  const [index, objects] = [join(scratch, 'index'), join(scratch, 'objects')];
  const { env } = process;
  const before = { GIT_INDEX_FILE: env.GIT_INDEX_FILE, GIT_OBJECT_DIRECTORY: env.GIT_OBJECT_DIRECTORY };
  try {
    mkdirSync(join(objects, 'info'), { recursive: true });
    writeFileSync(join(objects, 'info', 'alternates'), `${join(commonDirectory, 'objects')}\n`);
    // Git tells by the index's own time which of its entries may be stale.
    unlessMissing(() => cpSync(join(gitDirectory, 'index'), index, { preserveTimestamps: true }));
    Object.assign(env, { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects });
    for (const command of commands) stage(root, command, command === commands.at(-1));
    return await judge();
  } finally {
    for (const [name, value] of Object.entries(before)) {
      if (value === undefined) delete env[name];
      else env[name] = value;
    }
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Where the paths cannot be worked out, it stages all that they could be. Other commands bring only committed content. */
function stage(root: string, command: GitCommand, isJudged: boolean): void {
  const { subcommand, operands, directory, hasUnknownOperand } = command;
  const isVague = hasUnknownOperand || hasFlag(command, '--pathspec-from-file', '--patch', '-p', '--interactive');
  const run = (args: string[], paths: readonly string[]): void => {
    // Without a path, `reset` would write to HEAD's reflog.
    if (paths.length === 0) return;
    const attempt = (some: readonly string[]): boolean =>
      tryGit([...settings, ...args, '--', ...some], { cwd: directory }).ok;
    // A path that the script has yet to create makes git refuse them all.
    if (!attempt(paths) && paths.length > 1) for (const path of paths) attempt([path]);
  };
  const pathsOrAll = isVague || operands.length === 0 ? [wholeTree] : operands;
  if (hasFlag(command, '--dry-run')) return;
  if (subcommand === 'add' || subcommand === 'stage') {
    const scope = hasFlag(command, '-u', '--update') ? '--update' : '--all';
    const force = hasFlag(command, '-f', '--force') && pathsOrAll === operands ? ['--force'] : [];
    run(['add', '--ignore-errors', scope, ...force], pathsOrAll);
  } else if (subcommand === 'commit') {
    if (isVague || hasFlag(command, '-a', '--all')) run(['add', '--update'], [wholeTree]);
    else if (operands.length > 0) run(['add', '--update'], operands);
    if (isJudged && !isVague && operands.length > 0 && !hasFlag(command, '-i', '--include')) keepOnly(root, command);
  } else if (isVague) return;
  else if (subcommand === 'rm') run(['rm', '--cached', '-rf', '--ignore-unmatch'], operands);
  else if (subcommand === 'reset' && !hasFlag(command, '--soft')) run(['reset', '-q'], pathsOrAll);
  else if (subcommand === 'restore' && hasFlag(command, '-S', '--staged')) run(['reset', '-q'], operands);
}

/** `git commit <paths>` leaves out whatever else is staged. */
function keepOnly(root: string, { operands, directory }: GitCommand): void {
  const input = git(['ls-files', '--stage', '--full-name', '-z', '--', ...operands], { cwd: directory });
  git([...settings, 'reset', '-q', '--', wholeTree], { cwd: root });
  git([...settings, 'update-index', '-z', '--index-info'], { cwd: root, input });
}
