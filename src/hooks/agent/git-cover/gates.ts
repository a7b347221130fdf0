import { findWorktree } from '../../../git/workspace.ts';
import { findTokens } from '../../../secrets/tokens.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import { describeError } from '../../../system/errors.ts';
import { fireEvent } from '../../git/fire-event.ts';
import { firePush } from '../../git/fire-push.ts';
import { recoverAndTell } from '../../git/hidden-work.ts';
import { isGuard } from '../../match/select-hooks.ts';
import type { Exchange } from '../decode/exchange.ts';
import { type CoveredEvent, findCoveredEvent, fireForAgent } from './fire-for-agent.ts';
import type { GitCommand } from './git-commands.ts';
import { predictPush } from './predict-push.ts';
import { bringsUnseenContent, rehearseStaging } from './rehearse-staging.ts';

const stagingCommands =
  'add apply checkout cherry-pick merge mv read-tree reset restore revert rm stage stash update-index';
const committingCommands = 'am checkout cherry-pick commit merge pull rebase reset revert switch';
const stagingFlags = '-a --all -i --include -p --patch --interactive --pathspec-from-file';

/** Runs `pre-commit` and `pre-push` ahead of the script. Returns why it must not run, if it must not. */
export async function guardGitCommands(
  exchange: Exchange,
  commands: readonly GitCommand[],
  deadline: number,
): Promise<string | undefined> {
  for (const [index, command] of commands.entries()) {
    const covered = findGate(exchange, command);
    if (!covered) continue;
    const earlier = commands
      .slice(0, index)
      .filter(({ directory }) => findWorktree(directory)?.root === covered.workspace.root);
    const guarding =
      covered.name === 'pre-commit'
        ? guardCommit(covered, command, earlier, deadline, exchange.call.tool?.command ?? '')
        : guardPush(covered, command, earlier, deadline);
    // A git gate blocks when it crashes, too.
    const refusal = await guarding.catch(describeError);
    if (refusal) return `${ownTextPrefix} No part of the command ran.\n${refusal}`;
  }
  return undefined;
}

function findGate(exchange: Exchange, command: GitCommand): CoveredEvent | undefined {
  const { subcommand, directory } = command;
  if (hasFlag(command, '--no-verify', '--help', '-h')) return undefined;
  if (subcommand === 'push') return findCoveredEvent(exchange, 'pre-push', directory);
  const commits = subcommand === 'commit' && !hasFlag(command, '-n', '--dry-run');
  return commits ? findCoveredEvent(exchange, 'pre-commit', directory) : undefined;
}

async function guardCommit(
  covered: CoveredEvent,
  command: GitCommand,
  earlier: readonly GitCommand[],
  deadline: number,
  script: string,
): Promise<string | undefined> {
  const stagesItself = command.operands.length > 0 || hasFlag(command, ...stagingFlags.split(' '));
  const stages = stagesItself || includesAny(earlier, stagingCommands);
  // Any hook but a guard needs the real index. A token in the script may be on its way into a file.
  if (stages && (!covered.hooks.every(isGuard) || earlier.some(bringsUnseenContent) || findTokens(script).length > 0)) {
    return "This repository's pre-commit hooks check what is staged before a command starts. Stage first, with `git add` in a command of its own. Then run `git commit` without `-a` or paths.";
  }
  const { root, gitDirectory } = covered.workspace;
  if (gitDirectory) await recoverAndTell({ root, gitDirectory });
  const fire = (): Promise<string | undefined> =>
    fireForAgent(covered, (request) => fireEvent({ ...request, content: { mode: 'staged' }, deadline }));
  if (!stages) return fire();
  const refusal = await rehearseStaging(covered.workspace, [...earlier, command], fire);
  return (
    refusal &&
    `${refusal}\nThis is what the command would commit from the files as they are now. If it changes them first, run that part on its own.`
  );
}

async function guardPush(
  covered: CoveredEvent,
  command: GitCommand,
  earlier: readonly GitCommand[],
  deadline: number,
): Promise<string | undefined> {
  if (includesAny(earlier, committingCommands)) {
    return "This repository's pre-push hooks check the commits that exist before a command starts. Run `git push` in a command of its own.";
  }
  const { remote, url, stdin } = predictPush(covered.workspace.root, command);
  return fireForAgent(covered, (request) => firePush({ ...request, args: [remote, url], stdin, deadline }));
}

/** Whether one of these subcommands is among them. Making a branch at HEAD does not count: it changes no content. */
function includesAny(commands: readonly GitCommand[], subcommands: string): boolean {
  const onlyBranches = (command: GitCommand): boolean =>
    ['checkout', 'switch'].includes(command.subcommand) &&
    hasFlag(command, '-b', '-c') &&
    command.operands.length === 0;
  return commands.some((command) => subcommands.split(' ').includes(command.subcommand) && !onlyBranches(command));
}
