import { listOpenFindings, listUnreviewedCommits } from '../../findings/text/describe.ts';
import { openTerminal } from '../../hooks/report/terminal.ts';
import { describeMessage } from '../../relay/report.ts';
import { flattenText } from '../../system/text.ts';
import { renderJobRows } from '../job/list.ts';
import { summarizeSession } from '../sessions/session.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { readOverview, reportOverview } from './overview.ts';
import { describeHiddenWork, reportWorktree, type WorktreeStatus } from './read-worktree.ts';
import { nothingToShow, renderOverview } from './render-overview.ts';
import { watchStatus } from './watch.ts';

interface StatusOptions extends JsonOption {
  all?: boolean;
  watch?: boolean;
}

export const registerStatus: RegisterCommand = (cli) => {
  withJsonOption(cli.command('status', 'Show what is running or waiting in this worktree'))
    .option('--all', 'In every worktree of every repository')
    .option('-w, --watch', 'Keep it up to date, until q or Ctrl-C; with --json, one object to a line')
    .example('  agenthooks status')
    .example('  agenthooks status --all --watch')
    .action(status);
};

async function status(options: StatusOptions): Promise<void> {
  const { all = false, watch, json = false } = options;
  const { root } = findCurrentWorkspace();
  if (watch) return watchStatus(root, all, json);
  const overview = readOverview(root, all);
  if (all) {
    const { paint, isLive } = openTerminal('stdout');
    const columns = (isLive && process.stdout.columns) || undefined;
    return printResult(options, reportOverview(overview), renderOverview(overview.worktrees, { paint, columns }));
  }
  const { here } = overview;
  if (here.problem) throw new Error(here.problem);
  const lines = describeInFull(here);
  printResult(options, reportWorktree(here), lines.length > 0 ? lines : [nothingToShow]);
}

function describeInFull({ hidden, notices, open, unreviewed, sessions, jobs, messages }: WorktreeStatus): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...section('Unstaged work that a commit has hidden', hidden.map(describeHiddenWork)),
    ...section('Waiting for your approval', notices),
    ...listOpenFindings(open),
    ...listUnreviewedCommits(unreviewed),
    ...section('Sessions', sessions.map(summarizeSession)),
    ...section('Jobs', renderJobRows(jobs, false)),
    ...section(
      'Messages',
      messages.flatMap((message) => [describeMessage(message), `    ${flattenText(message.text, 400)}`]),
    ),
  ];
}
