// Lays the worktrees out as lines, within a size if there is one.
import { join, relative } from 'node:path';
import type { Terminal } from '../../hooks/report/terminal.ts';
import { showControlsInName } from '../../system/control-characters.ts';
import { homeDirectory, isInside } from '../../system/paths.ts';
import { flattenText, formatTime, pluralize } from '../../system/text.ts';
import { cutEnd, cutStart, measureWidth } from './cell-width.ts';
import { listRows, type Row } from './list-rows.ts';
import type { WorktreeStatus } from './read-worktree.ts';

export interface Layout extends Pick<Terminal, 'paint'> {
  columns?: number;
  rows?: number;
  /** Gives the time of day in place of an age, for output that is not drawn again. */
  showsClock?: boolean;
}

interface Block {
  worktree: WorktreeStatus;
  shown: Set<Row>;
  dropped: Row[];
}

export const nothingToShow = 'Nothing is running or waiting.';

export function renderOverview(worktrees: readonly WorktreeStatus[], layout: Layout): string[] {
  const { paint, columns = Infinity, rows = Infinity } = layout;
  if (worktrees.length === 0) return [cutEnd(nothingToShow, columns)];
  const blocks = worktrees.map((worktree): Block => ({ worktree, shown: new Set(listRows(worktree)), dropped: [] }));
  // A worktree takes two lines at least: its name, and a row or the count of its rows.
  const kept = blocks.slice(0, blocks.length * 2 <= rows ? undefined : Math.floor((rows - 1) / 2));
  const left = blocks.length - kept.length;
  const rest = left > 0 ? [paint('dim', cutEnd(`+ ${pluralize(left, 'worktree')}`, columns))] : [];
  const spare = dropRows(kept, rows - rest.length);
  const gap = spare >= kept.length - 1 ? [''] : [];
  return [...kept.flatMap((block, index) => [...(index > 0 ? gap : []), ...renderBlock(block, layout)]), ...rest];
}

/** Takes rows away, the least important first, until the blocks fit. Returns how many lines are then to spare. */
function dropRows(blocks: readonly Block[], room: number): number {
  const measure = ({ shown, dropped }: Block): number => 1 + shown.size + Math.min(dropped.length, 1);
  let spare = blocks.reduce((sum, block) => sum - measure(block), room);
  const candidates = blocks.flatMap((block) => [...block.shown].map((row) => ({ block, row })));
  for (const { block, row } of candidates.sort((a, b) => a.row.rank - b.row.rank).reverse()) {
    if (spare >= 0) break;
    spare += measure(block);
    block.shown.delete(row);
    block.dropped.unshift(row);
    spare -= measure(block);
  }
  return spare;
}

function renderBlock({ worktree, shown, dropped }: Block, layout: Layout): string[] {
  const { paint, columns = Infinity } = layout;
  // A count would take the same line as the one row that it stands for.
  if (dropped.length === 1)
    return [renderHeading(worktree, layout), ...listRows(worktree).map((row) => renderRow(row, layout))];
  const counts = [...Map.groupBy(dropped, ({ noun }) => noun)].map(([noun, { length }]) => pluralize(length, noun));
  return [
    renderHeading(worktree, layout),
    ...[...shown].map((row) => renderRow(row, layout)),
    ...(counts.length > 0 ? [paint('dim', cutEnd(`  + ${counts.join(', ')}`, columns))] : []),
  ];
}

/** The end of a path tells worktrees apart, so its start is what goes. */
function renderHeading({ root, branch, isRemoved }: WorktreeStatus, { paint, columns = Infinity }: Layout): string {
  const home = homeDirectory();
  const note = isRemoved ? 'removed' : showControlsInName(branch);
  const suffix = cutEnd(note && `  ${note}`, Math.floor(columns / 2));
  const path = showControlsInName(isInside(home, root) ? join('~', relative(home, root)) : root);
  return paint('cyan', cutStart(path, columns - measureWidth(suffix))) + paint(isRemoved ? 'red' : 'dim', suffix);
}

function renderRow({ label, color, text, since }: Row, { paint, columns = Infinity, showsClock }: Layout): string {
  const time = since === undefined ? '' : showsClock ? formatTime(since).slice(-8) : formatAge(Date.now() - since);
  const front = cutEnd(`  ${label.padEnd(6)} `, columns);
  const rest = `${time && `${time.padStart(3)}  `}${flattenText(text, 1000)}`;
  return paint(color, front) + cutEnd(rest, columns - front.length);
}

function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [unit, size] = (
    [
      ['d', 86_400],
      ['h', 3600],
      ['m', 60],
    ] as const
  ).find(([, each]) => seconds >= each) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}
