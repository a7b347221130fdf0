// Stages what a command would stage, in a throwaway index and object directory, so that guards can judge its commit
// before any of it runs. Nobody has approved the command yet, so git gets only its paths and options that we chose.
import { git, tryGit } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import type { GitCommand } from './git-commands.ts';
import { throwawaySettings, withThrowawayIndex } from './throwaway-index.ts';

const wholeTree = ':/';

/** Whether it brings in content that no commit or file holds yet, and that a rehearsal therefore cannot see. */
export function bringsUnseenContent({ subcommand, operands }: GitCommand): boolean {
  if (subcommand === 'stash') return ['pop', 'apply', 'branch'].includes(operands[0] ?? '');
  return subcommand === 'apply' || subcommand === 'update-index';
}

/** Calls `judge` while every git that we start sees the index as the last of the commands would commit it. */
export function rehearseStaging<Result>(
  workspace: Workspace,
  commands: readonly GitCommand[],
  judge: () => Promise<Result>,
): Promise<Result> {
  return withThrowawayIndex(workspace, undefined, () => {
    for (const command of commands) stage(workspace.root, command, command === commands.at(-1));
    return judge();
  });
}

/** Where the paths cannot be worked out, it stages all that they could be. Other commands bring only committed content. */
function stage(root: string, command: GitCommand, isJudged: boolean): void {
  const { subcommand, operands, directory, hasUnknownOperand } = command;
  const isVague = hasUnknownOperand || hasFlag(command, '--pathspec-from-file', '--patch', '-p', '--interactive');
  const run = (args: string[], paths: readonly string[]): void => {
    // Without a path, `reset` would write to HEAD's reflog.
    if (paths.length === 0) return;
    const attempt = (some: readonly string[]): boolean =>
      tryGit([...throwawaySettings, ...args, '--', ...some], { cwd: directory }).ok;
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
  git([...throwawaySettings, 'reset', '-q', '--', wholeTree], { cwd: root });
  git([...throwawaySettings, 'update-index', '-z', '--index-info'], { cwd: root, input });
}
