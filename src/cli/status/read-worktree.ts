// What is running or waiting in one worktree.
import { existsSync } from 'node:fs';
import { mayHaveNews, openLedger } from '../../findings/ledger/ledger.ts';
import { viewHead } from '../../findings/manage.ts';
import { reportUnreviewed, summarizeFinding } from '../../findings/text/describe.ts';
import { type HiddenWork, listHiddenWork } from '../../git/backup/recover.ts';
import { readWorkingBranch } from '../../git/repository/history.ts';
import { type Workspace, workspaceAt } from '../../git/workspace.ts';
import { readStanding, type Standing } from '../../hooks/background/review/standing.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import type { Job } from '../../jobs/job.ts';
import { summarizeJob } from '../../jobs/summarize-job.ts';
import { listUnsettledJobsIn } from '../../jobs/visibility.ts';
import { listWaitingFindings, recheckMessages } from '../../relay/finding-messages.ts';
import { isPending, type Message } from '../../relay/message.ts';
import { listOpenMessages } from '../../relay/ownership.ts';
import { reportMessage } from '../../relay/report.ts';
import type { SessionStatus } from '../../sessions/children/status.ts';
import type { RecordedFiring } from '../../store/firings.ts';
import { query, transact } from '../../store/store.ts';
import { describeError } from '../../system/errors.ts';

/** The part that may take git, or the store's lock, to read. */
export interface Backlog extends Standing {
  /** Empty on a detached HEAD, and outside git. */
  branch: string;
  notices: string[];
  messages: Message[];
  /** The files that the config extends. */
  basePaths: string[];
}

export interface WorktreeStatus extends Backlog {
  root: string;
  isRemoved: boolean;
  hidden: HiddenWork[];
  sessions: SessionStatus[];
  jobs: Job[];
  /** The latest first. */
  denials: RecordedFiring[];
  /** Why the rest is incomplete. */
  problem?: string;
}

export type ReadBacklog = (workspace: Workspace) => Backlog;

const noBacklog: Backlog = { branch: '', notices: [], open: [], unreviewed: [], messages: [], basePaths: [] };

export function readBacklog(workspace: Workspace): Backlog {
  const { root } = workspace;
  const { notices, hooks, basePaths } = loadConfigInForce(workspace);
  const ledger = openLedger(workspace);
  const standing = readStanding(query((store) => mayHaveNews(store, ledger)) ? [viewHead(workspace)] : [], hooks);
  recheckMessages(transact(listWaitingFindings).filter((message) => message.root === root));
  const messages = transact((store) => listOpenMessages(store, '', root)).filter(isPending);
  return { ...standing, branch: readWorkingBranch(workspace), notices, messages, basePaths };
}

/** A worktree that cannot be read, as while it is being removed, still has its sessions and jobs. */
export function readWorktree(
  root: string,
  activity: Pick<WorktreeStatus, 'sessions' | 'denials'>,
  read: ReadBacklog,
): WorktreeStatus {
  const jobs = query((store) => listUnsettledJobsIn(store, root));
  const status = { ...noBacklog, ...activity, root, isRemoved: !existsSync(root), hidden: [], jobs };
  if (status.isRemoved) return status;
  try {
    const workspace = workspaceAt(root);
    const { gitDirectory } = workspace;
    return { ...status, ...read(workspace), hidden: gitDirectory ? listHiddenWork({ root, gitDirectory }) : [] };
  } catch (error) {
    return { ...status, problem: describeError(error) };
  }
}

/** A worktree as `status --json` gives it. */
export function reportWorktree({ notices, hidden, open, unreviewed, sessions, jobs, messages }: WorktreeStatus) {
  return {
    notices,
    hidden: hidden.map(({ runId: _, ...work }) => work),
    findings: open.map(summarizeFinding),
    unreviewed: unreviewed.map(reportUnreviewed),
    sessions,
    jobs: jobs.map(summarizeJob),
    messages: messages.map((message) => ({ ...reportMessage(message), text: message.text })),
  };
}

export function describeHiddenWork({ files, pid, checkpoint }: HiddenWork): string {
  const state = pid ? `back when the hooks end (process ${pid})` : 'the commit was cut short';
  return `${files.join(', ')}: ${state}${checkpoint ? `. Checkpoint ${checkpoint} has a copy` : ''}`;
}
