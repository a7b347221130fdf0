import { openLedger } from '../../findings/ledger/ledger.ts';
import { listReviewStats, type ReviewStats } from '../../findings/reviews/review-stats.ts';
import { takeOverFirings } from '../../hooks/report/deferred-firings.ts';
import { formatUsage } from '../../jobs/usage.ts';
import { type HookStats, readHookStats } from '../../store/hook-stats.ts';
import { query } from '../../store/store.ts';
import { flattenText, formatDuration, formatTime, pluralize } from '../../system/text.ts';
import { alignColumns } from '../shared/columns.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

interface StatsOptions extends JsonOption {
  all?: boolean;
}

const barWidth = 16;

export const registerStats: RegisterCommand = (cli) => {
  withJsonOption(cli.command('stats', "Show each hook's runs, failures and times in this worktree, slowest first"))
    .option('--all', 'From every repository')
    .example('  agenthooks stats')
    .action(printStats);
};

async function printStats(options: StatsOptions): Promise<void> {
  const workspace = findCurrentWorkspace();
  await takeOverFirings(workspace);
  const [root, ledger] = options.all ? [] : [workspace.root, openLedger(workspace)];
  const stats = query((store) => ({ ...readHookStats(store, root), reviews: listReviewStats(store, ledger) }));
  const { since, hooks, reviews } = stats;
  printResult(options, stats, [
    ...(since === null ? ['No hook has run yet.'] : [`Since ${formatTime(since)}`, '', ...renderHooks(hooks)]),
    ...(reviews.length > 0 ? ['', 'Reviews', ...alignColumns(reviews.map(listReviewCells))] : []),
  ]);
}

function renderHooks(hooks: readonly HookStats[]): string[] {
  const slowestMs = hooks[0]?.medianMs || 1;
  const formatTimeTaken = (ms: number | null): string => (ms === null ? '-' : formatDuration(ms));
  const rows = hooks.map(({ name, runs, failures, denials, medianMs, worstMs, cached, savedMs }) => [
    flattenText(name, 40),
    ...[runs, failures, denials, cached].map((count) => count.toLocaleString('en')),
    ...[savedMs || null, worstMs, medianMs].map(formatTimeTaken),
    drawBar((medianMs ?? 0) / slowestMs),
  ]);
  const heading = ['Hook', 'Runs', 'Failed', 'Denied', 'Cached', 'Saved', 'Worst', 'Median'];
  return alignColumns([heading, ...rows], (column) => column > 0 && column < heading.length);
}

/** In eighths of a character, and never empty for a share above nothing. */
function drawBar(share: number): string {
  const eighths = Math.ceil(share * barWidth * 8);
  return '█'.repeat(eighths >> 3) + ' ▏▎▍▌▋▊▉'.charAt(eighths % 8);
}

function listReviewCells({ name, runs, failures, usage }: ReviewStats): string[] {
  const counts = `${pluralize(runs, 'run')}${failures > 0 ? `, ${failures} failed` : ''}`;
  return [flattenText(name, 40), counts, usage ? formatUsage(usage) : 'its agent reported no cost'];
}
