import { recoverAbandonedWork } from '../../git/backup/restore.ts';
import type { Settlement } from '../../git/backup/settle.ts';
import type { Worktree } from '../../git/workspace.ts';
import { displayPath } from '../../system/paths.ts';
import { warn } from '../../system/stdio.ts';
import { pluralize } from '../../system/text.ts';

/** Brings back work that a crashed run left hidden, and tells the person. True when there was some. */
export async function recoverAndTell(worktree: Worktree): Promise<boolean> {
  const settlements = await recoverAbandonedWork(worktree);
  const back = settlements.filter(({ fate }) => fate !== 'superseded').map(({ path }) => path);
  if (back.length > 0) {
    warn(
      `an earlier commit was cut short. Restored your work in ${pluralize(back.length, 'file')}: ${back.join(', ')}`,
    );
  }
  for (const notice of describeSettlements(settlements)) warn(notice);
  return settlements.length > 0;
}

/** What the person must hear about the return of their unstaged work. A plain return needs no word. */
export function describeSettlements(settlements: readonly Settlement[]): string[] {
  return settlements.flatMap(({ path, fate, kept }) => {
    const copy = kept && displayPath(kept);
    if (fate === 'superseded') {
      const earlier = copy ? `Your earlier version is in ${copy}` : 'You had deleted it';
      return `${path} has a newer edit that conflicts with your earlier work, and was left as it is. ${earlier}`;
    }
    if (fate === 'restored') {
      return copy ? `${path} has your unstaged work merged with a newer edit. Your earlier version is in ${copy}` : [];
    }
    return copy
      ? `${path} is back as you left it. What was written to it while the fixers ran is in ${copy}`
      : `${path} is back as you left it, without the fix, which conflicts with your unstaged changes.`;
  });
}
