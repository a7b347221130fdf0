// For an agent in whose shell git runs no hooks: its tool events stand in for `pre-commit`, `pre-push` and `post-commit`.
import type { Verdict } from '../../../protocol/verdict.ts';
import { describeError } from '../../../system/errors.ts';
import { mergeVerdicts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { guardGitCommands } from './gates.ts';
import { listGitCommands } from './git-commands.ts';
import { markHeads, reportNewCommits } from './new-commits.ts';

/** Adds what the git hooks say to the verdict of the agent's own hooks. */
export async function coverGitHooks(exchange: Exchange, verdict: Verdict, deadline: number): Promise<Verdict> {
  const { provider, call, event } = exchange;
  const script = call.tool?.command;
  const isBefore = event.event === 'pre-tool';
  if (!provider.skipsGitHooks || script === undefined || (isBefore && verdict.decision === 'deny')) return verdict;
  const start = call.commandDirectory ?? call.cwd;
  try {
    const commands = listGitCommands(script, start);
    const directories = [start, ...commands.map(({ directory }) => directory)];
    if (!isBefore)
      return mergeVerdicts([verdict, { context: await reportNewCommits(exchange, directories, deadline) }]);
    const reason = await guardGitCommands(exchange, commands, deadline);
    if (reason) return mergeVerdicts([verdict, { decision: 'deny', reason }]);
    markHeads(exchange, directories);
    return verdict;
  } catch (error) {
    exchange.notices.push(`Git's hooks could not be run for this command: ${describeError(error)}`);
    return verdict;
  }
}
