import * as z from 'zod/mini';
import type { Decision, Verdict } from '../../../protocol/verdict.ts';

const decisionsByStrength: readonly Decision[] = ['deny', 'ask', 'allow'];

const verdictSchema = z.strictObject(
  {
    decision: z.nullish(z.enum(decisionsByStrength, 'expected "allow", "ask" or "deny"')),
    reason: z.nullish(z.string('expected text')),
    context: z.nullish(z.string('expected text')),
    input: z.nullish(z.record(z.string(), z.unknown(), 'expected an object')),
    output: z.optional(z.unknown()),
    message: z.nullish(z.string('expected text')),
  },
  'expected an object with only decision, reason, context, input, output and message',
);

/** Blank text and `null` are no opinion. Throws on anything else that is not a verdict. */
export function parseVerdict(text: string): Verdict {
  const result = verdictSchema.safeParse(JSON.parse(text.trim() || '{}') ?? {});
  if (result.success) return Object.fromEntries(Object.entries(result.data).filter(([, value]) => value !== null));
  throw new Error(result.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}

/** Deny beats ask beats allow. Texts add up; of several replacements, the last stands. */
export function mergeVerdicts(verdicts: readonly Verdict[]): Verdict {
  const decision = decisionsByStrength.find((each) => verdicts.some((verdict) => verdict.decision === each));
  return {
    decision,
    reason: joinTexts(
      verdicts.map((verdict) => (decision && verdict.decision === decision ? verdict.reason : undefined)),
    ),
    context: joinTexts(verdicts.map(({ context }) => context)),
    input: verdicts.findLast(({ input }) => input !== undefined)?.input,
    output: verdicts.findLast(({ output }) => output !== undefined)?.output,
    message: joinTexts(
      verdicts.map(({ message }) => message),
      '\n',
    ),
  };
}

export function joinTexts(texts: readonly (string | undefined)[], separator = '\n\n'): string | undefined {
  return [...new Set(texts.filter((text) => text?.trim()))].join(separator) || undefined;
}
