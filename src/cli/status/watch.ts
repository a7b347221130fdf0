import { setTimeout } from 'node:timers/promises';
import { openTerminal, type Terminal } from '../../hooks/report/terminal.ts';
import { isStoreError } from '../../store/store.ts';
import { toSafeJson } from '../../system/control-characters.ts';
import { writeStdout } from '../../system/stdio.ts';
import { flattenText, formatTime, pluralize } from '../../system/text.ts';
import { cutEnd } from './cell-width.ts';
import { showLiveScreen, tickMs } from './live-screen.ts';
import { type Overview, readOverview, reportOverview } from './overview.ts';
import { rememberBacklogs } from './remember-backlog.ts';
import { renderOverview } from './render-overview.ts';

/** The last overview that could be read, and why there is no newer one. */
interface Look {
  overview: Overview;
  problem?: string;
}

export async function watchStatus(root: string, all: boolean, json: boolean): Promise<void> {
  const terminal = openTerminal('stdout');
  const look = createLooker(root, all);
  if (terminal.isLive && !json) return showLiveScreen((columns, rows) => renderScreen(look(), terminal, columns, rows));
  for (let last = ''; ; await setTimeout(tickMs)) {
    const { overview } = look();
    const text = json
      ? toSafeJson(reportOverview(overview))
      : renderOverview(overview.worktrees, { ...terminal, showsClock: true }).join('\n');
    // That a job has run for longer is no news.
    const news = json ? text.replace(/"durationMs":\d+/g, '') : text;
    if (news !== last && !writeStdout(json ? `${text}\n` : `── ${formatTime(Date.now())} ──\n${text}\n\n`)) return;
    last = news;
  }
}

/** Only the first look fails with the store. Later it may just be locked for a while. */
function createLooker(root: string, all: boolean): () => Look {
  const read = rememberBacklogs();
  let overview: Overview | undefined;
  return () => {
    try {
      overview = readOverview(root, all, read);
      return { overview };
    } catch (error) {
      if (!overview || !isStoreError(error)) throw error;
      return { overview, problem: error.message };
    }
  };
}

function renderScreen({ overview, problem }: Look, { paint }: Terminal, columns: number, rows: number): string[] {
  const { worktrees } = overview;
  const title = `agenthooks: ${pluralize(worktrees.flatMap(({ sessions }) => sessions).length, 'session')}. q quits`;
  return [
    problem ? paint('red', cutEnd(flattenText(problem, 1000), columns)) : paint('dim', cutEnd(title, columns)),
    ...renderOverview(worktrees, { paint, columns, rows: Math.max(1, rows - 1) }),
  ];
}
