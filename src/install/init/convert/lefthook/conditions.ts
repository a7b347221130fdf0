// lefthook's `skip` and `only`, as our `skip`, `branch` and `if`.
import { findPlaceholders } from '../../../../config/placeholders.ts';
import type { DraftSettings } from '../../draft/draft.ts';
import { groupCommand } from '../shared/commands.ts';
import { isRecord } from '../shared/conversion.ts';
import { expandBraces } from '../shared/globs.ts';
import type { Mapping } from './config.ts';

interface Condition {
  kind: 'state' | 'ref' | 'run';
  value: string;
}

const stateTests: Record<string, string> = {
  merge: 'git rev-parse -q --verify MERGE_HEAD >/dev/null',
  'merge-commit': 'git rev-parse -q --verify HEAD^2 >/dev/null',
  rebase: '[ -d "$(git rev-parse --git-path rebase-merge)" -o -d "$(git rev-parse --git-path rebase-apply)" ]',
};

/** `levels` are the git hook, its groups and the job. Each must let the job run. */
export function convertConditions(
  event: string,
  levels: readonly Mapping[],
): Pick<DraftSettings, 'skip' | 'branch' | 'if'> {
  const states = new Set<string>();
  const [wanted, unwanted, tests]: [string[], string[], string[]] = [[], [], []];
  // On a push, our `branch` is the one pushed to, and lefthook's `ref` the one checked out.
  const isBranch = ({ kind }: Condition): boolean => kind === 'ref' && event !== 'pre-push';
  // lefthook sees no merge yet on `pre-merge-commit`.
  const isSkipState = ({ kind, value }: Condition): boolean =>
    kind === 'state' && (value === 'rebase' || (value === 'merge' && event !== 'pre-merge-commit'));
  for (const level of levels) {
    for (const condition of listConditions(level.skip)) {
      if (isSkipState(condition)) states.add(condition.value);
      else if (isBranch(condition)) unwanted.push(`!${condition.value}`);
      else tests.push(`! ${renderTest(condition)}`);
    }
    const only = listConditions(level.only);
    if (only.length === 0) continue;
    if (wanted.length === 0 && only.every(isBranch)) wanted.push(...only.map(({ value }) => value));
    else if (only.length === 1) tests.push(...only.map(renderTest));
    else tests.push(`( ${only.map(renderTest).join(' || ')} )`);
  }
  const isOff = levels.some(
    ({ skip, only }) =>
      skip === true || (only !== undefined && only !== null && only !== true && listConditions(only).length === 0),
  );
  return { skip: isOff || [...states], branch: [...wanted, ...unwanted], if: tests.join(' && ') || undefined };
}

/** Leaves out what never holds for lefthook, such as a state that it does not know. */
function listConditions(value: unknown): Condition[] {
  return (Array.isArray(value) || typeof value === 'string' ? [value].flat() : []).flatMap((item): Condition[] => {
    if (!isRecord(item)) return Object.hasOwn(stateTests, item) ? [{ kind: 'state', value: item }] : [];
    return (['ref', 'run'] as const).flatMap((kind) =>
      typeof item[kind] === 'string' ? { kind, value: item[kind] } : [],
    );
  });
}

function renderTest({ kind, value }: Condition): string {
  if (kind === 'state') return stateTests[value] ?? '';
  if (kind === 'run' && findPlaceholders(value).length === 0) return groupCommand(value);
  if (kind === 'ref' && /^[\w./*?{},-]+$/.test(value))
    return `case $(git branch --show-current) in (${expandBraces(value).join('|')}) ;; (*) false ;; esac`;
  throw new Error(`the condition "${value}" has no equivalent`);
}
