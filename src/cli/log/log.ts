import { setTimeout } from 'node:timers/promises';
import { listFirings, type RecordedFiring } from '../../store/firings.ts';
import { query } from '../../store/store.ts';
import { formatTime } from '../../system/text.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { parseCount } from '../shared/text-arguments.ts';
import { describeHooks } from './describe-firing.ts';

interface LogOptions extends JsonOption {
  all?: boolean;
  session?: string;
  limit: string | number;
  follow?: boolean;
}

export const registerLog: RegisterCommand = (cli) => {
  withJsonOption(cli.command('log', 'Show what fired in this worktree, and what it decided'))
    .option('--all', 'From every repository')
    .option('--session <id>', 'From one agent session')
    .option('--limit <count>', 'How many of the latest to show', { default: 30 })
    .option('-f, --follow', 'Keep printing as hooks fire; with --json, one object to a line')
    .example('  agenthooks log --follow')
    .action(log);
};

async function log(options: LogOptions): Promise<void> {
  const { all, session, follow } = options;
  const filter = { root: all || session ? undefined : findCurrentWorkspace().root, session };
  let firings = query((store) => listFirings(store, { ...filter, limit: parseCount('--limit', options.limit) }));
  if (!follow)
    return printResult(options, firings, firings.length > 0 ? firings.map(describeFiring) : ['Nothing has fired yet.']);
  for (let afterId = 0; ; await setTimeout(200)) {
    for (const firing of firings) printResult(options, firing, [describeFiring(firing)]);
    afterId = firings.at(-1)?.id ?? afterId;
    firings = query((store) => listFirings(store, { ...filter, afterId, limit: -1 }));
  }
}

function describeFiring(firing: RecordedFiring): string {
  const { at, provider, event, tool, notes } = firing;
  return [`${formatTime(at)}  ${provider} ${event}${tool ? ` ${tool}` : ''}: ${describeHooks(firing)}`, ...notes].join(
    '\n    ',
  );
}
