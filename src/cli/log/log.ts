import { setTimeout } from 'node:timers/promises';
import { takeOverFirings } from '../../hooks/report/deferred-firings.ts';
import { type FiringFilter, listFirings, type RecordedFiring } from '../../store/firings.ts';
import { query } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { writeStdout } from '../../system/stdio.ts';
import {
  type JsonOption,
  printResult,
  type RegisterCommand,
  refuseRepeats,
  renderResult,
  withJsonOption,
} from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { parseCount } from '../shared/text-arguments.ts';
import { withoutIdleGuards } from './describe-firing.ts';
import { parseSince } from './parse-since.ts';
import { renderDetails, renderEntry } from './render-firing.ts';

interface LogOptions extends JsonOption {
  all?: boolean;
  session?: string;
  denied?: boolean;
  failed?: boolean;
  hook?: string;
  since?: string;
  verbose?: boolean;
  limit: string | number;
  follow?: boolean;
}

export const registerLog: RegisterCommand = (cli) => {
  withJsonOption(cli.command('log [show] [id]', 'Show what fired in this worktree, what it decided, and why'))
    .usage('log [options] | log show <id>')
    .option('--denied', 'Only what was denied or asked about')
    .option('--failed', 'Only where a hook failed or crashed')
    .option('--hook <name>', 'Only where this hook ran')
    .option('--since <time>', 'From this long ago, such as 10m, 2h or 1d, or from a date and time')
    .option('--session <id>', 'From one agent session')
    .option('--all', 'From every repository')
    .option('--verbose', 'Also the calls about which no hook had anything to say')
    .option('--limit <count>', 'How many of the latest to show', { default: 30 })
    .option('-f, --follow', 'Keep printing as hooks fire; with --json, one object to a line')
    .example('  agenthooks log --denied --since 1h')
    .example('  agenthooks log show 42')
    .action(async (word: string | undefined, id: string | undefined, options: LogOptions) => {
      refuseRepeats(options, ['hook', 'since', 'session', 'limit']);
      if (word !== undefined && (word !== 'show' || id === undefined))
        throw usageError('log expects only options, or "show" and an id.');
      await takeOverFirings(findCurrentWorkspace());
      return id === undefined ? list(options) : show(id, options);
    });
};

async function list(options: LogOptions): Promise<void> {
  const filter = readFilter(options);
  const render = (firing: RecordedFiring): string[] =>
    renderEntry(options.verbose ? firing : withoutIdleGuards(firing), filter.root === undefined);
  if (options.follow) return follow(filter, (firing) => renderResult(options, firing, render(firing)));
  const firings = query((store) => listFirings(store, filter));
  printResult(options, firings, firings.length > 0 ? firings.flatMap(render) : [explainNothing(filter)]);
}

/** Prints the latest entries and then each new one, until the reader has left. */
async function follow(filter: FiringFilter, render: (firing: RecordedFiring) => string): Promise<void> {
  const workspace = findCurrentWorkspace();
  for (let wanted = filter; ; await setTimeout(200)) {
    const { firings, latest } = query((store) => ({
      firings: listFirings(store, wanted),
      latest: listFirings(store, { limit: 1 })[0],
    }));
    if (!firings.every((firing) => writeStdout(render(firing)))) return;
    wanted = { ...filter, afterId: latest?.id, limit: -1 };
    await takeOverFirings(workspace);
  }
}

function readFilter({ all, session, denied, failed, hook, since, verbose, json, limit }: LogOptions): FiringFilter {
  return {
    ...{ root: all || session ? undefined : findCurrentWorkspace().root, session, denied, failed, hook },
    since: since === undefined ? undefined : parseSince(since),
    // A program gets every call, and can read `isQuiet`.
    hidesQuiet: !verbose && !json,
    limit: parseCount('--limit', limit),
  };
}

function explainNothing(filter: FiringFilter): string {
  const { denied, failed, hook, since, session, limit } = filter;
  if (filter.hidesQuiet && query((store) => listFirings(store, { ...filter, hidesQuiet: false })).length > 0)
    return 'No hook has had anything to say. --verbose shows every call.';
  return denied || failed || hook || since || session || limit === 0
    ? 'Nothing in the log matches.'
    : 'Nothing has fired yet.';
}

function show(given: string, options: LogOptions): void {
  const id = parseCount('log show', given.replace(/^#/, ''));
  const [firing] = query((store) => listFirings(store, { id, limit: 1 }));
  if (!firing) throw new Error(`the log has no entry ${id}. Entries are kept for 7 days.`);
  printResult(options, firing, renderDetails(firing));
}
