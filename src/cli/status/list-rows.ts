// A worktree's status as the rows of a screen.
import { describeHeadline, describeUnreviewed } from '../../findings/text/describe.ts';
import type { Terminal } from '../../hooks/report/terminal.ts';
import type { Job } from '../../jobs/job.ts';
import type { Message } from '../../relay/message.ts';
import type { SessionStatus } from '../../sessions/children/status.ts';
import { summarizeFiring } from '../log/describe-firing.ts';
import { describeHiddenWork, type WorktreeStatus } from './read-worktree.ts';

export interface Row {
  /** What it is counted as, when there is no room for it. */
  noun: string;
  /** The word in front, and its colour. */
  label: string;
  color: Parameters<Terminal['paint']>[0];
  text: string;
  /** The time from which its age counts. */
  since?: number;
  /** Rows with the highest are the first to go. */
  rank: number;
}

type Unranked = Omit<Row, 'rank'>;

export function listRows(worktree: WorktreeStatus): Row[] {
  const { problem, hidden, notices, sessions, jobs, open, unreviewed, messages, denials } = worktree;
  const plain = (noun: string, label: string, color: Row['color'], texts: string[]): Unranked[] =>
    texts.map((text) => ({ noun, label, color, text }));
  // The first of each kind stays longer than the second of any.
  const rank = (first: number, rows: Unranked[]): Row[] => rows.map((row, index) => ({ ...row, rank: first + index }));
  return [
    ...rank(0, plain('error', 'error', 'red', problem ? [problem] : [])),
    ...rank(0.1, plain('backup', 'hidden', 'yellow', hidden.map(describeHiddenWork))),
    ...rank(1.4, plain('notice', 'config', 'yellow', notices)),
    ...listSessionRows(sessions),
    ...rank(1.2, jobs.map(describeJob)),
    ...rank(1.1, plain('finding', 'open', 'red', open.map(describeHeadline))),
    ...rank(2.5, plain('unreviewed commit', 'unseen', 'yellow', unreviewed.map(describeUnreviewed))),
    ...rank(2.6, plain('message', 'unsent', 'yellow', messages.map(describeWaiting))),
    ...rank(
      1.3,
      denials.map((firing) => ({
        ...{ noun: 'denial', label: firing.decision === 'ask' ? 'asked' : 'denied', color: 'yellow' },
        // The label says that already.
        ...{ since: firing.at, text: summarizeFiring(firing).replace(/^([^:]*) (?:denied|asked):/, '$1:') },
      })),
    ),
  ];
}

/** In the order of their start, so that none jumps about. A busy one stays longest, and any outlasts its children. */
function listSessionRows(sessions: readonly SessionStatus[]): Row[] {
  const rows = sessions.map(({ provider, id, turnOpen, tasks, startedAt, updatedAt }, recency) => {
    const isBusy = turnOpen || tasks.length > 0;
    const label = isBusy ? 'busy' : 'idle';
    const own: Row = {
      ...{ noun: `${label} session`, label, color: isBusy ? 'green' : 'dim' },
      ...{ since: updatedAt, text: `${provider} ${id}`, rank: isBusy ? 0 : 0.2 + recency / 2 },
    };
    const children = tasks.map(
      ({ id, kind, description, purpose }, index): Row => ({
        ...{ noun: kind === 'agent' ? 'subagent' : 'command', label: '', color: 'dim', rank: 1 + index / 2 },
        text: `└ ${purpose ? `${purpose} (${description ?? kind})` : (description ?? id)}`,
      }),
    );
    return { startedAt, rows: [own, ...children] };
  });
  return rows.sort((a, b) => a.startedAt - b.startedAt).flatMap((session) => session.rows);
}

function describeWaiting({ id, target }: Message): string {
  return `${id} waits for ${target.provider === 'repository' ? 'the next session here' : `${target.provider} ${target.id}`}`;
}

function describeJob({ id, label, status, createdAt, startedAt }: Job): Unranked {
  const text = `${id} ${status === 'running' ? '' : `(${status}) `}${label}`;
  return { noun: 'job', label: 'job', color: 'cyan', since: startedAt ?? createdAt, text };
}
