import type { Return } from '../../git/backup/restore.ts';
import type { OverwrittenSave } from '../../git/backup/watch-writes.ts';
import { pluralize } from '../../system/text.ts';

/** What the person must hear when work comes back after a crash. */
export function describeRecovery(returns: readonly Return[]): string[] {
  if (returns.length === 0) return [];
  const back = returns.filter(({ fate }) => fate !== 'superseded' && fate !== 'elsewhere').map(({ path }) => path);
  const restored = ` Restored your work in ${pluralize(back.length, 'file')}: ${back.join(', ')}`;
  return [`an earlier commit was cut short.${back.length > 0 ? restored : ''}`, ...describeReturns(returns)];
}

/** What the person must hear about the return of their unstaged work. A plain return needs no word. */
export function describeReturns(returns: readonly Return[]): string[] {
  return returns.flatMap(({ path, fate, checkpoint }) => {
    const earlier = checkpoint ? `Your earlier version is in ${nameCheckpoint(checkpoint)}` : 'You had deleted it.';
    if (fate === 'superseded') return `${path} has a newer edit, and was left as it is. ${earlier}`;
    if (fate === 'elsewhere')
      return `${path} is not what was being committed any more, and was left as it is. ${earlier}`;
    if (fate === 'merged') return `${path} has your unstaged work merged with a newer edit. ${earlier}`;
    if (fate !== 'fix-conflicts' && fate !== 'fix-cut-off') return [];
    const why = fate === 'fix-conflicts' ? ', without the fix, which conflicts with your unstaged changes' : '';
    const dropped = checkpoint ? ` What was written to it meanwhile is in ${nameCheckpoint(checkpoint)}` : '';
    return `${path} is back as it was before the commit${why}.${dropped}`;
  });
}

export function describeOverwritten({ path, checkpoint }: OverwrittenSave): string {
  return `a fixer wrote over what seems to be a save of ${path}. That version is in ${nameCheckpoint(checkpoint)}`;
}

function nameCheckpoint(id: string | undefined): string {
  return `a checkpoint: agenthooks checkpoint show ${id}`;
}
