import { basename, join } from 'node:path';
import { listDirectory, pathExists } from '../../../system/files.ts';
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

// Ignored files that no hook misses: personal settings and caches.
const noise = /(^|\/)(\.DS_Store|\.idea\/|\.vscode\/|__pycache__\/|\.[^/]*cache\/?|[^/]*\.local\.(json|ya?ml))$/;

/** The worktree's ignored paths that a hook may miss in the checkout at `root`. An empty folder there counts as missing. */
export function listLeftOut(ignored: readonly string[], root: string): string[] {
  const isThere = (path: string): boolean =>
    path.endsWith('/') ? listDirectory(join(root, path)).length > 0 : pathExists(join(root, path));
  return ignored.filter((path) => !noise.test(path) && !isThere(path));
}

/** Adds what a hook judged to its result: always when it failed, and when its pass could be misread. */
export function addPlaceNote(result: HookResult, place: Place, push: JudgedPush): HookResult {
  const { hook, status, verdict, output, changed = [] } = result;
  const hasPassed = status === 'passed' && verdict.decision !== 'ask';
  const notes = [
    !hasPassed || (place.kind === 'worktree' && !hook.inPlace) ? describePlace(place, push, output) : undefined,
    place.kind === 'scratch' && changed.length > 0 ? droppedChanges : undefined,
  ];
  const note = joinTexts(notes, '\n');
  if (!note || status === 'cancelled') return result;
  const gap = hasPassed || output === '' ? '' : '\n';
  return { ...result, verdict: { ...verdict, message: joinTexts([verdict.message, gap + note], '\n') } };
}

function describePlace(place: Place, push: JudgedPush, output: string): string {
  const { commit, branch } = push;
  const name = `commit ${commit.slice(0, 7)}${branch ? ` (${branch})` : ''}`;
  if (place.kind === 'worktree')
    return `This judged the worktree as it stands, and not what is pushed: ${place.reason}.`;
  if (place.kind === 'matching') return `This judged ${name}, in the worktree, which has the same files for this hook.`;
  // Those that the hook's output names come first.
  const rank = (path: string): number => (output.includes(basename(path)) ? 0 : 1);
  const leftOut = push
    .listLeftOut()
    .toSorted((one, other) => rank(one) - rank(other))
    .slice(0, 3);
  const hint = ` It also lacks ignored files, such as ${leftOut.join(', ')}. A hook that needs those must build them, or set "inPlace: true".`;
  return `This judged ${name}, in a scratch checkout without your uncommitted changes.${leftOut.length > 0 ? hint : ''}`;
}
