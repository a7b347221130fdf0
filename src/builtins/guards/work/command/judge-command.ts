import type { Verdict } from '../../../../protocol/verdict.ts';
import { analyzeCall } from '../../../../shell/effects/analyze-script.ts';
import type { GuardCall } from '../../../guard.ts';
import { selectSteps } from './triage.ts';

/** Judges a shell command by what it would lose. An ordinary one needs no process, so the warm worker can answer. */
export function judgeCommand(call: GuardCall): Verdict | Promise<Verdict> {
  const { steps, problem } = analyzeCall(call.agent?.call ?? call.event);
  if (problem) return { decision: 'ask', reason: problem };
  const selected = selectSteps(steps, call.workspace.root);
  if (selected.length === 0) return {};
  return import('./verdict/judge-steps.ts').then(({ judgeSteps }) => judgeSteps(call, selected));
}
