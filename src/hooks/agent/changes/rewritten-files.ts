// Tells the model which files our fixers rewrote. Its next patch would otherwise be made against text that is gone.
import { join, relative } from 'node:path';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { listSome } from '../../../system/text.ts';
import type { HookResult } from '../../run/context.ts';
import type { Exchange } from '../decode/exchange.ts';

const namesShown = 20;

export function describeRewrites(exchange: Exchange, results: readonly HookResult[]): string | undefined {
  const fixers = results.filter(({ changed }) => changed?.length);
  if (fixers.length === 0) return undefined;
  const files = [...new Set(fixers.flatMap(({ changed }) => changed ?? []))];
  const names = fixers.map(({ hook }) => hook.name).join(', ');
  const advice = `Read ${files.length > 1 ? 'them' : 'it'} again before your next edit there.`;
  return `${ownTextPrefix} ${names} rewrote ${nameFiles(exchange, files)}. ${advice}`;
}

/** Names some files of the exchange's worktree, as seen from the agent's directory. */
export function nameFiles({ call, workspace }: Exchange, files: readonly string[]): string {
  const names = files.map((path) => relative(call.cwd, join(workspace.root, path)));
  return listSome(names, namesShown);
}
