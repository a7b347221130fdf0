import { type ConfiguredHook, readConcurrency } from '../../../config/config.ts';
import { findWorktree, type Workspace } from '../../../git/workspace.ts';
import type { GitEventName } from '../../../protocol/event-names.ts';
import { shorten } from '../../../system/text.ts';
import type { EventRequest } from '../../git/fire-event.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { dropSwitchedOff } from '../../match/switches.ts';
import { hasPassed } from '../../report/report-run.ts';
import type { HookResult } from '../../run/context.ts';
import type { Exchange } from '../decode/exchange.ts';

/** One worktree's hooks for one git event. */
export interface CoveredEvent {
  name: GitEventName;
  workspace: Workspace;
  hooks: ConfiguredHook[];
  background: EventRequest['background'];
}

const reportCharacters = 8000;

/** Undefined when the directory is in no worktree, or in one with no hook on this event. */
export function findCoveredEvent(exchange: Exchange, name: GitEventName, directory: string): CoveredEvent | undefined {
  const workspace = findWorktree(directory);
  if (!workspace) return undefined;
  const config = workspace.root === exchange.workspace.root ? exchange.config : loadConfigInForce(workspace);
  const hooks = dropSwitchedOff(config.hooks, workspace).filter(({ on }) => on.includes(name));
  if (hooks.length === 0) return undefined;
  return { name, workspace, hooks, background: { mode: 'detach', concurrency: readConcurrency(config) } };
}

/** Runs the event's hooks. If one failed, returns what git's hook would have printed. */
export async function fireForAgent(
  covered: CoveredEvent,
  fire: (request: Omit<EventRequest, 'content'>) => Promise<HookResult[]>,
): Promise<string | undefined> {
  let report = '';
  const write = (text: string): void => {
    report += text;
  };
  const results = await fire({
    provider: 'git',
    by: 'agent',
    args: [],
    stdin: '',
    ...covered,
    terminal: { write, isLive: false, hasColor: false, paint: (_, text) => text },
  });
  return results.every(hasPassed) ? undefined : shorten(report.trim(), reportCharacters);
}
