import { viewHead } from '../../findings/manage.ts';
import {
  listOpenFindings,
  listUnreviewedCommits,
  reportUnreviewed,
  summarizeFinding,
} from '../../findings/text/describe.ts';
import { type HiddenWork, listHiddenWork } from '../../git/backup/recover.ts';
import { readStanding } from '../../hooks/background/review/standing.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { settleAbandonedJobs } from '../../jobs/settle-job.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { listUnsettledJobsIn } from '../../jobs/visibility.ts';
import { listWaitingFindings, recheckMessages } from '../../relay/finding-messages.ts';
import { isPending } from '../../relay/message.ts';
import { listOpenMessages } from '../../relay/ownership.ts';
import { describeMessage, reportMessage } from '../../relay/report.ts';
import { listStatuses } from '../../sessions/children/status.ts';
import { query, transact } from '../../store/store.ts';
import { flattenText } from '../../system/text.ts';
import { renderJobRows } from '../job/list.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { summarizeSession } from './session.ts';

export const registerStatus: RegisterCommand = (cli) => {
  withJsonOption(cli.command('status', 'Show what is running or waiting in this worktree'))
    .example('  agenthooks status')
    .action(status);
};

function status(options: JsonOption): void {
  const workspace = findCurrentWorkspace();
  const { root, gitDirectory } = workspace;
  const { notices, hooks } = loadConfigInForce(workspace);
  const sessions = listStatuses(root).filter((session) => session.status === 'idle' || session.status === 'monitoring');
  settleAbandonedJobs();
  const jobs = query((store) => listUnsettledJobsIn(store, root));
  const { open, unreviewed } = readStanding([viewHead(workspace)], hooks);
  recheckMessages(transact(listWaitingFindings).filter((message) => message.root === root));
  const messages = transact((store) => listOpenMessages(store, '', root)).filter(isPending);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  const hidden = gitDirectory ? listHiddenWork({ root, gitDirectory }) : [];
  const lines = [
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
  const reported = messages.map((message) => ({ ...reportMessage(message), text: message.text }));
  printResult(
    options,
    {
      notices,
      hidden: hidden.map(({ runId: _, ...work }) => work),
      findings: open.map(summarizeFinding),
      unreviewed: unreviewed.map(reportUnreviewed),
      sessions,
      jobs: jobs.map(summarizeJob),
      messages: reported,
    },
    lines.length > 0 ? lines : ['Nothing is running or waiting.'],
  );
}

function describeHiddenWork({ files, pid, checkpoint }: HiddenWork): string {
  const state = pid ? `back when the hooks end (process ${pid})` : 'the commit was cut short';
  return `${files.join(', ')}: ${state}${checkpoint ? `. Checkpoint ${checkpoint} has a copy` : ''}`;
}
