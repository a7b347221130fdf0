import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { describeError } from '../../system/errors.ts';
import { displayPath } from '../../system/paths.ts';
import type { Plan } from '../plan.ts';

/** What `doctor` found about git or one provider. */
export interface Section {
  name: string;
  title: string;
  wired: boolean;
  trusted: boolean;
  /** When it last really called us from this worktree. */
  lastFired: { at: number; event: string } | null;
  findings: Diagnosis[];
}

/** A finding for each problem of an install plan, and for each file that it would change. */
export function describeDrift({ changes = [], problems = [] }: Partial<Plan>): Diagnosis[] {
  return [
    ...problems.map((problem) => ({ isBroken: true, problem, fix: 'Correct it, then run `agenthooks install`' })),
    ...changes.map(({ action, path }) => ({
      isBroken: true,
      problem: `${displayPath(path)} is ${action === 'create' ? 'missing' : 'out of date'}.`,
      fix: 'agenthooks install',
    })),
  ];
}

/** Runs a check. If it throws, over a file that cannot be read, that error is the finding. */
export function catchAsFinding(check: () => Diagnosis[]): Diagnosis[] {
  try {
    return check();
  } catch (error) {
    return [{ isBroken: true, problem: describeError(error), fix: 'Correct that file' }];
  }
}
