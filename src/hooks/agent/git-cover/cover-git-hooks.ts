// For an agent in whose shell git runs no hooks: its tool events stand in for `pre-commit`, `pre-push` and `post-commit`.
import type { Verdict } from '../../../protocol/verdict.ts';
import { debugError } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import { mergeVerdicts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { type GitCommand, listGitCommands } from './git-commands.ts';
import { markHeads, reportNewCommits } from './new-commits.ts';

/** Runs `pre-commit` and `pre-push` ahead of a shell command that would commit or push. Adds their refusal to the verdict. */
export async function coverGitGates(exchange: Exchange, verdict: Verdict, deadline: number): Promise<Verdict> {
  if (verdict.decision === 'deny') return verdict;
  return cover(exchange, verdict, async (commands, directories) => {
    const mayBeGated = commands.some(({ subcommand }) => subcommand === 'commit' || subcommand === 'push');
    const reason = mayBeGated && (await (await import('./gates.ts')).guardGitCommands(exchange, commands, deadline));
    if (reason) return { decision: 'deny', reason };
    markHeads(exchange, commands, directories);
    return {};
  });
}

/** Runs `post-commit` for each commit that a shell command has made. Adds the failures to the verdict. */
export function coverNewCommits(exchange: Exchange, verdict: Verdict, deadline: number): Promise<Verdict> {
  return cover(exchange, verdict, async (commands, directories) => ({
    context: await reportNewCommits(exchange, commands, directories, deadline),
  }));
}

async function cover(
  { provider, call, notices }: Exchange,
  verdict: Verdict,
  fire: (commands: GitCommand[], directories: string[]) => Promise<Verdict>,
): Promise<Verdict> {
  if (!provider.skipsGitHooks || call.tool?.command === undefined) return verdict;
  const start = call.commandDirectory ?? call.cwd;
  try {
    const commands = listGitCommands(call);
    return mergeVerdicts([verdict, await fire(commands, [start, ...commands.map(({ directory }) => directory)])]);
  } catch (error) {
    debugError("running git's hooks for a command", error);
    notices.push(`Git's hooks could not be run for this command: ${describeError(error)}`);
    return verdict;
  }
}
