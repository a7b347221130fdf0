import type { HookResult } from '../context.ts';
import { joinTexts } from '../results/verdicts.ts';
import type { Place } from './choose-places.ts';

export interface JudgedPush {
  commit: string;
  branch: string | undefined;
  /** What git ignores in the worktree, and the scratch checkout lacks. */
  listLeftOut(): string[];
}

const droppedChanges = 'Its changes were made in a scratch checkout. They are in neither the commit nor your worktree.';

/** Adds what a hook judged to its result: always when it failed, and when its pass could be misread. */
export function addPlaceNote(result: HookResult, place: Place, push: JudgedPush): HookResult {
  const { hook, status, verdict, output, changed = [] } = result;
  const hasPassed = status === 'passed' && verdict.decision !== 'ask';
  const notes = [
    !hasPassed || (place.kind === 'worktree' && !hook.inPlace) ? describePlace(place, push) : undefined,
    place.kind === 'scratch' && changed.length > 0 ? droppedChanges : undefined,
  ];
  const note = joinTexts(notes, '\n');
  if (!note || status === 'cancelled') return result;
  const gap = hasPassed || output === '' ? '' : '\n';
  return { ...result, verdict: { ...verdict, message: joinTexts([verdict.message, gap + note], '\n') } };
}

function describePlace(place: Place, { commit, branch, listLeftOut }: JudgedPush): string {
  const name = `commit ${commit.slice(0, 7)}${branch ? ` (${branch})` : ''}`;
  if (place.kind === 'worktree')
    return `This judged the worktree as it stands, and not what is pushed: ${place.reason}.`;
  if (place.kind === 'matching') return `This judged ${name}, in the worktree, which has the same files for this hook.`;
  const leftOut = listLeftOut().slice(0, 3);
  const hint = ` It also lacks ignored files, such as ${leftOut.join(', ')}. A hook that needs those must build them, or set "inPlace: true".`;
  return `This judged ${name}, in a scratch checkout without your uncommitted changes.${leftOut.length > 0 ? hint : ''}`;
}
