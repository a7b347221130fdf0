import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../../../system/errors.ts';
import type { Selection, Target } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { explainMissingDependencies } from '../tools/missing-dependencies.ts';
import { mergeVerdicts, parseVerdict } from './verdicts.ts';

// A failure outranks a crash, which an agent event would let through.
const statusesBySeverity: readonly ActionResult['status'][] = ['cancelled', 'failed', 'crashed', 'passed'];

/** Runs a hook in each of its directories, a few at a time, and gives one result. */
export async function runInTargets(
  { hook, targets }: Selection,
  { workspace }: RunContext,
  run: (target: Target) => Promise<ActionResult>,
): Promise<ActionResult> {
  // A deletion may have taken a whole directory with it.
  const pending = targets.filter(({ directory }) => existsSync(join(workspace.root, directory))).entries();
  const results: ActionResult[] = [];
  const work = async (): Promise<void> => {
    for (const [index, target] of pending) {
      const result = explainMissingDependencies(await run(target), { hook, workspace, directory: target.directory });
      const isLabelled = target.directory !== '.' && (result.output !== '' || result.status !== 'passed');
      results[index] = isLabelled ? { ...result, output: `In ${target.directory}:\n${result.output}` } : result;
    }
  };
  const width = targets.length > 1 ? process.getBuiltinModule('node:os').availableParallelism() : 1;
  await Promise.all(Array.from({ length: width }, work));
  return combineResults(results);
}

/** The worst status stands, with the output of the runs that did not pass, if there are any. */
export function combineResults(results: readonly ActionResult[]): ActionResult {
  const status = statusesBySeverity.find((each) => results.some((result) => result.status === each)) ?? 'passed';
  const shown = results.filter((result) => (status === 'passed' || result.status !== 'passed') && result.output !== '');
  return {
    status,
    cause: results.find((result) => result.status === status)?.cause,
    lacksDependencies: results.some((result) => result.lacksDependencies),
    verdict: mergeVerdicts(results.map(({ verdict }) => verdict)),
    output: shown.map(({ output }) => (output.endsWith('\n') ? output : `${output}\n`)).join(''),
  };
}

/** Reads the verdict that a process wrote into its result. A non-zero exit fails, whatever it wrote. */
export function applyVerdictText({ verdictText, ...result }: ActionResult & { verdictText: string }): ActionResult {
  if (result.status === 'crashed' || result.status === 'cancelled') return result;
  try {
    const verdict = parseVerdict(verdictText);
    if (result.status === 'failed') return { ...result, verdict: { ...verdict, decision: 'deny' } };
    return { ...result, verdict, status: verdict.decision === 'deny' ? 'failed' : 'passed' };
  } catch (error) {
    const output = verdictText + result.output;
    if (result.status === 'failed') return { ...result, output };
    // The parser's own message quotes a few characters, which may be a part of a secret.
    const problem = error instanceof SyntaxError ? 'it is not valid JSON' : describeError(error);
    return { ...result, output, status: 'crashed', cause: `its answer is not a verdict: ${problem}` };
  }
}

/** Fails a result for a reason of ours, which follows the hook's own output if it had not passed either. */
export function addFailure(result: ActionResult, cause: string, output: string): ActionResult {
  return { ...combineResults([result, { status: 'failed', verdict: {}, cause, output }]), changed: result.changed };
}

/** A pass that says nothing. One with a verdict is not cached, since that has to be said again. */
export function isPlainPass({ status, verdict }: ActionResult): boolean {
  return status === 'passed' && Object.values(verdict).every((value) => value === undefined);
}
