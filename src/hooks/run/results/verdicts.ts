import type { Decision, Verdict } from '../../../protocol/verdict.ts';

const decisionsByStrength: readonly Decision[] = ['deny', 'ask', 'allow'];

type FieldRule = [isValid: (value: unknown) => boolean, expected: string];

const isObject = (value: unknown): value is object => typeof value === 'object' && !Array.isArray(value);
const textRule: FieldRule = [(value) => typeof value === 'string', 'text'];

// Checked by hand, because a schema library in the snapshot would slow every call.
const fieldRules: Readonly<Record<keyof Verdict, FieldRule>> = {
  decision: [(value) => decisionsByStrength.includes(value as Decision), '"allow", "ask" or "deny"'],
  reason: textRule,
  context: textRule,
  input: [isObject, 'an object'],
  output: [() => true, 'anything'],
  message: textRule,
};
const wrongShape = 'expected an object with only decision, reason, context, input, output and message';

/** Blank text and `null` are no opinion. Throws on anything else that is not a verdict. */
export function parseVerdict(text: string): Verdict {
  const given: unknown = JSON.parse(text.trim() || '{}') ?? {};
  if (!isObject(given)) throw new Error(wrongShape);
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const problems = Object.entries(fieldRules).flatMap(([key, [isValid, expected]]) =>
    key in fields && !isValid(fields[key]) ? `${key}: expected ${expected}` : [],
  );
  if (Object.keys(given).some((key) => !Object.hasOwn(fieldRules, key))) problems.push(wrongShape);
  if (problems.length > 0) throw new Error(problems.join('; '));
  return fields;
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
