// While a commit's hooks run, a partly staged file lacks its unstaged work. An agent that read it then, and wrote it back
// later, would drop that work. So its tool waits.
import { basename } from 'node:path';
import { runVariable } from '../../../git/backup/orphans.ts';
import { hasBackups, listHiddenWork } from '../../../git/backup/recover.ts';
import type { Worktree } from '../../../git/workspace.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { debug } from '../../../system/debug.ts';
import { limit } from '../../../system/limits.ts';
import { recoverInPassing } from '../../git/hidden-work.ts';
import { listToolFiles } from '../../match/tool-files.ts';
import type { Exchange } from '../decode/exchange.ts';

/** Waits until the files that the call names are back. Denies the call if that takes too long. */
export async function awaitHiddenFiles(exchange: Exchange, deadline: number): Promise<Verdict> {
  const { root, gitDirectory } = exchange.workspace;
  if (!gitDirectory || !hasBackups({ root, gitDirectory })) return {};
  // Leave half of the time to the hooks.
  const giveUpAt = Date.now() + Math.min(limit('hiddenFileWaitMs', 120_000), (deadline - Date.now()) / 2);
  for (;;) {
    const hidden = findNamedHiddenFile(exchange, { root, gitDirectory });
    if (hidden === undefined) return {};
    if (Date.now() >= giveUpAt) {
      const reason = `${ownTextPrefix} A commit is running its hooks, and ${hidden} lacks its unstaged changes until they end. Try again then; \`agenthooks status\` shows when.`;
      return { decision: 'deny', reason };
    }
    debug(`waiting for a commit to give back ${hidden}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
    await recoverInPassing(exchange.workspace, false);
  }
}

function findNamedHiddenFile({ call, event }: Exchange, worktree: Worktree): string | undefined {
  const named = new Set(listToolFiles(call, event).files);
  const command = call.tool?.command ?? '';
  // An agent that a hook of this very commit runs is meant to see the staged content, and the commit waits for it.
  const runs = listHiddenWork(worktree).filter(({ pid, runId }) => pid && runId !== process.env[runVariable]);
  return runs.flatMap(({ files }) => files).find((path) => named.has(path) || mentions(command, basename(path)));
}

function mentions(command: string, name: string): boolean {
  return new RegExp(`(?<![\\w.-])${RegExp.escape(name)}(?![\\w.-])`).test(command);
}
