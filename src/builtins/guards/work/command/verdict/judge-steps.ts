import type { Verdict } from '../../../../../protocol/verdict.ts';
import type { Step } from '../../../../../shell/effects/step.ts';
import { debug, debugError } from '../../../../../system/debug.ts';
import { describeError } from '../../../../../system/errors.ts';
import type { GuardCall } from '../../../../guard.ts';
import type { Forecast } from '../forecast/forecast.ts';
import { playSteps } from '../steps/play-steps.ts';
import { describeLostCommits } from './lost-commits.ts';
import { judgeLostFiles } from './lost-files.ts';

const mostSentences = 6;

/** Works out what the steps would lose, and takes a checkpoint of it. Where that cannot be told, the person is asked. */
export function judgeSteps(call: GuardCall, steps: readonly Step[]): Verdict {
  const forecast: Forecast = {
    call,
    played: [],
    isLastStep: false,
    trees: new Map(),
    clones: new Map(),
    made: [],
    madeRepositories: [],
    copies: [],
    removed: new Map(),
    doubtful: [],
    dangers: new Set(),
  };
  try {
    playSteps(forecast, steps);
    const findings = judgeLostFiles(forecast);
    const reasons = [
      ...[...forecast.dangers, ...[...forecast.clones.values()].flatMap(describeLostCommits)].slice(0, mostSentences),
      ...findings.flatMap((finding) => finding.reasons).slice(0, mostSentences),
    ];
    debug(
      `protect-work: ${steps.length} steps remove ${forecast.removed.size} versions, with ${reasons.length} reasons to ask`,
    );
    if (reasons.length > 0) return { decision: 'ask', reason: reasons.join('\n') };
    const message = findings.flatMap((finding) => finding.message ?? []).join('\n');
    return message ? { message } : {};
  } catch (error) {
    debugError('working out what a command would lose', error);
    return {
      decision: 'ask',
      reason: `This may lose work, and what it would lose cannot be told: ${describeError(error)}`,
    };
  }
}
