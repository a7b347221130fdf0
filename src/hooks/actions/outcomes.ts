import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../../system/errors.ts';
import type { Outcome, RunContext } from '../hook-run.ts';
import type { Selection, Target } from '../select-hooks.ts';
import { mergeVerdicts, parseVerdict } from '../verdicts.ts';
import { explainMissingDependencies } from './missing-dependencies.ts';

// A failure outranks a crash, which an agent event would let through.
const statusesBySeverity: readonly Outcome['status'][] = ['cancelled', 'failed', 'crashed', 'passed'];

/** Runs a hook in each of its directories, a few at a time, and gives one outcome. */
export async function runInTargets(
  { hook, targets }: Selection,
  { workspace }: RunContext,
  run: (target: Target) => Promise<Outcome>,
): Promise<Outcome> {
  // A deletion may have taken a whole directory with it.
  const pending = targets.filter(({ directory }) => existsSync(join(workspace.root, directory))).entries();
  const outcomes: Outcome[] = [];
  const work = async (): Promise<void> => {
    for (const [index, target] of pending) {
      const outcome = explainMissingDependencies(await run(target), { hook, workspace, directory: target.directory });
      const isLabelled = target.directory !== '.' && (outcome.output !== '' || outcome.status !== 'passed');
      outcomes[index] = isLabelled ? { ...outcome, output: `In ${target.directory}:\n${outcome.output}` } : outcome;
    }
  };
  const width = targets.length > 1 ? process.getBuiltinModule('node:os').availableParallelism() : 1;
  await Promise.all(Array.from({ length: width }, work));
  return combineOutcomes(outcomes);
}

/** The worst status stands, with the output of the runs that did not pass, if there are any. */
export function combineOutcomes(outcomes: readonly Outcome[]): Outcome {
  const status = statusesBySeverity.find((each) => outcomes.some((outcome) => outcome.status === each)) ?? 'passed';
  const shown = outcomes.filter(
    (outcome) => (status === 'passed' || outcome.status !== 'passed') && outcome.output !== '',
  );
  return {
    status,
    cause: outcomes.find((outcome) => outcome.status === status)?.cause,
    lacksDependencies: outcomes.some((outcome) => outcome.lacksDependencies),
    verdict: mergeVerdicts(outcomes.map(({ verdict }) => verdict)),
    output: shown.map(({ output }) => (output.endsWith('\n') ? output : `${output}\n`)).join(''),
  };
}

/** For a process that was to write a verdict. A non-zero exit fails whatever it wrote. */
export function applyVerdictText({ verdictText, ...outcome }: Outcome & { verdictText: string }): Outcome {
  if (outcome.status === 'crashed' || outcome.status === 'cancelled') return outcome;
  try {
    const verdict = parseVerdict(verdictText);
    if (outcome.status === 'failed') return { ...outcome, verdict: { ...verdict, decision: 'deny' } };
    return { ...outcome, verdict, status: verdict.decision === 'deny' ? 'failed' : 'passed' };
  } catch (error) {
    const output = verdictText + outcome.output;
    if (outcome.status === 'failed') return { ...outcome, output };
    return { ...outcome, output, status: 'crashed', cause: `its answer is not a verdict: ${describeError(error)}` };
  }
}
