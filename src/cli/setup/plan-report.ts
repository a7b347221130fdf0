import type { HookDifference } from '../../install/clone/differences.ts';
import type { FileChange, Plan } from '../../install/plan.ts';
import { describeError } from '../../system/errors.ts';
import { displayPath } from '../../system/paths.ts';
import { warn } from '../../system/stdio.ts';
import { type JsonOption, printResult } from '../shared/command.ts';

const pastTense = { create: 'Created', update: 'Updated', remove: 'Removed' };
const signs = { new: '+', changed: '~', removed: '-' };

export interface InitReport {
  value: object;
  lines: string[];
}

export interface PlanReport {
  plan: Plan;
  applied: boolean;
  hooks?: HookDifference[];
  closing: string;
  /** What `init` did first. */
  init?: InitReport;
}

/** Applies a plan's changes. A file that cannot be written becomes a problem, and the others are still done. */
export function applyPlan(plan: Plan): Plan {
  const problems = [...plan.problems];
  const changes = plan.changes.filter(({ action, path, apply }) => {
    try {
      apply();
      return true;
    } catch (error) {
      problems.push(`could not ${action} ${displayPath(path)}: ${describeError(error)}`);
      return false;
    }
  });
  return { notes: plan.notes, changes, problems };
}

export function printPlan(options: JsonOption, { plan, applied, hooks = [], closing, init }: PlanReport): void {
  const { changes, notes, problems } = plan;
  const files = changes.map(({ action, path }) => ({ action, path }));
  printResult(options, { applied, hooks, files, notes, problems, init: init?.value }, [
    ...(init?.lines ?? []),
    ...(hooks.length > 0 ? [applied ? 'Approved:' : 'To approve:'] : []),
    ...hooks.map(({ change, name, summary }) => `  ${signs[change]} ${revealInvisible(`${name}  ${summary}`)}`),
    ...changes.map((change) => describeChange(change, applied)),
    ...(applied ? notes : []),
    ...(problems.length > 0 ? [] : [closing]),
  ]);
  for (const problem of problems) warn(problem);
}

export function describeChange({ action, path }: Omit<FileChange, 'apply'>, applied: boolean): string {
  return `${applied ? pastTense[action] : `Would ${action}`} ${displayPath(path)}`;
}

/** Spells out every invisible character, zero-width ones too, so that a config can hide nothing from whoever approves it. */
export function revealInvisible(text: string): string {
  return text
    .replace(/[^\P{C}\n\t]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replaceAll('\n', '\n      ');
}
