import { isAfterTool, isBeforeTool } from '../../../protocol/event-names.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import type { Effect, Provider } from '../../../providers/provider.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { joinTexts } from '../../run/results/verdicts.ts';

export interface DegradedVerdict {
  verdict: Verdict;
  /** For the person and the log: each thing that could not be done as asked. They quote nothing from the hooks. */
  notices: string[];
}

/** Fits a verdict to what the provider honours on this event. Each part takes the next best route; none is lost in silence. */
export function degradeVerdict(wanted: Verdict, provider: Provider, native: string, canAsk = true): DegradedVerdict {
  const { honours = [], event, defersContext = false } = provider.events[native] ?? {};
  const can = (effect: Effect): boolean => honours.includes(effect) || (effect === 'context' && defersContext);
  const verdict = { ...wanted };
  const notices: string[] = [];
  const notice = (cannot: string, instead: string): void => {
    notices.push(`${provider.title} cannot ${cannot} on ${native}, so ${instead}.`);
  };
  const deny = (reason: string): void => {
    Object.assign(verdict, {
      decision: 'deny',
      reason: joinTexts([verdict.decision === 'allow' ? '' : verdict.reason, reason]),
    });
  };

  if (verdict.decision === 'allow' && !can('allow')) {
    Object.assign(verdict, { decision: undefined, reason: undefined });
    if (isBeforeTool(event)) notice('take "allow"', 'its own permission rules apply');
  }
  if (verdict.decision === 'ask' && !(can('ask') && canAsk)) {
    deny(`This needs the person's approval, and ${provider.title} cannot ask for it here. Ask them yourself.`);
    notice('ask you', '"ask" counts as "deny"');
  }
  if (verdict.input !== undefined && !can('input') && verdict.decision !== 'deny') {
    // The original must not run in place of its replacement.
    const beforeTool = isBeforeTool(event);
    if (beforeTool) deny(`${ownTextPrefix} Call the tool again with this input: ${JSON.stringify(verdict.input)}`);
    notice(
      "replace a tool's input",
      beforeTool ? 'the call is denied and the model is given the input' : '"input" is ignored',
    );
  }
  if (!can('input') || verdict.decision === 'deny') verdict.input = undefined;
  if (verdict.output !== undefined && !can('output')) {
    const text = typeof verdict.output === 'string' ? verdict.output : JSON.stringify(verdict.output);
    Object.assign(verdict, { output: undefined, context: joinTexts([verdict.context, text]) });
    notice("replace a tool's output", '"output" is added as context');
  }
  if (verdict.decision === 'deny' && !can('deny')) {
    // After a tool, a failure is feedback to the model, and context is exactly that.
    const isFeedback = isAfterTool(event) && can('context');
    if (!isFeedback) notice('be stopped', `the reason goes to ${can('context') ? 'the model' : 'you'} instead`);
    Object.assign(verdict, {
      decision: undefined,
      reason: undefined,
      context: joinTexts([verdict.reason, verdict.context]),
    });
  }
  if (verdict.context !== undefined && !can('context')) {
    const key = verdict.decision === 'deny' ? 'reason' : 'message';
    if (key === 'message' && wanted.context) notice('give the model context', 'it is shown to you instead');
    Object.assign(verdict, { context: undefined, [key]: joinTexts([verdict[key], verdict.context]) });
  }
  return { verdict, notices };
}
