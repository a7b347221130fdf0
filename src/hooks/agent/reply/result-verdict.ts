import { isStop } from '../../../protocol/event-names.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { shorten } from '../../../system/text.ts';
import type { HookResult } from '../../run/context.ts';
import { joinTexts } from '../../run/results/verdicts.ts';

// Providers replace a text over 10,000 characters with the path of a file.
const reasonCharacters = 8000;
const crashOutputCharacters = 1000;

/** What one hook's result means on an agent event. Success never means allow, and a crash is not a deny. */
export function resultToVerdict(result: HookResult, event: string, continued = false): Verdict {
  const { hook, status, verdict, output, cause, lacksDependencies } = result;
  if (result.skipped) return {};
  const text = process.getBuiltinModule('node:util').stripVTControlCharacters(output).trim();
  const label = `${ownTextPrefix} ${hook.name}`;
  if (status === 'crashed' || status === 'cancelled') {
    const account = joinTexts([`${label} gave no answer (${cause}).`, shorten(text, crashOutputCharacters)], '\n');
    // The model can install dependencies. At a stop only a continuation reaches it, and it gets one.
    const continues = lacksDependencies && isStop(event) && !continued && hook.onError !== 'allow';
    if (continues || hook.onError === 'block') return { decision: 'deny', reason: account, message: account };
    return { message: account, ...(lacksDependencies && !isStop(event) && { context: account }) };
  }
  if (status === 'failed') {
    const failure = joinTexts(
      [`${label} failed${cause ? ` (${cause})` : ''}${text ? ':' : '.'}`, shorten(text, reasonCharacters)],
      '\n',
    );
    return { ...verdict, decision: 'deny', reason: verdict.reason?.trim() ? `${label}: ${verdict.reason}` : failure };
  }
  if (verdict.decision === 'ask')
    return { ...verdict, reason: `${label}: ${verdict.reason?.trim() || 'Please confirm.'}` };
  const givesContext =
    hook.run !== undefined && hook.output !== 'json' && (event === 'session-start' || event === 'prompt');
  const shown =
    hook.verbose && text
      ? { message: joinTexts([`${label}:`, shorten(text, reasonCharacters), verdict.message], '\n') }
      : {};
  return { ...(givesContext ? { context: shorten(text, 10 * reasonCharacters) } : verdict), ...shown };
}
