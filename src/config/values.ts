// The kinds of value that several keys share.
import { z } from 'zod';
import { describeError } from '../system/errors.ts';
import { isCostlyGlob } from './glob-cost.ts';
import { suggest } from './suggest.ts';

export const text = z.string().refine((value) => value.trim() !== '', 'must not be empty.');

export function oneOrMany<Item extends z.ZodType<string>>(item: Item) {
  return z
    .union([item, z.array(item).min(1, 'the list must not be empty.')])
    .transform((value) => [value].flat() as string[]);
}

export const glob = text
  // A glob becomes a regular expression, whose time grows with a name's length to the power of its wildcards.
  .refine(
    (value) => !isCostlyGlob(value),
    'it could take minutes to match. Use at most four * in a name and four ** in all, and repeat no group that has a wildcard.',
  )
  .refine(
    (value) => !/,\s/.test(value),
    'a space after a comma would have to be in the file name. Write ["*.js", "*.ts"] or "*.{js,ts}".',
  )
  .refine(
    (value) => !/^[^{]*\*\.\w+[, ]\*/.test(value),
    'expected one glob. Write several as a list: ["*.js", "*.ts"].',
  )
  .refine((value) => !/^\^|\\\.\S*\$$/.test(value), 'expected a glob such as "*.py", not a regular expression.')
  .refine((value) => !/^[“‘„]/.test(value), 'starts with a typographic quote. Use a straight one (").');

export const toolSelector = text.refine(
  (value) => !/[|,()^$]|^[\w-]*\.\*|__\.\*/.test(value),
  'expected one name, in which * stands for any text. Write several as a list: [Edit, Write].',
);

export const regularExpression = text.superRefine((value, context) => {
  try {
    new RegExp(value);
  } catch (error) {
    context.addIssue({ code: 'custom', message: `${describeError(error)}. JavaScript's syntax applies.` });
  }
});

const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, '': 1000 };
const durationPattern = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|)$/;
const durationError = 'expected a duration above zero, such as 500ms, 30s, 2m or a number of seconds.';

export const duration = z
  .union([z.number(), z.string().regex(durationPattern, durationError)], durationError)
  .transform((value) => {
    const [, amount, unit = ''] = durationPattern.exec(String(value)) ?? [];
    return Math.ceil(Number(amount) * (unitMs[unit] ?? 0));
  })
  .refine((milliseconds) => milliseconds > 0, durationError);

export const variableName = z.string().regex(/^[A-Za-z_]\w*$/, 'is not a variable name.');

export const environment = z.record(variableName, z.union([z.string(), z.number(), z.boolean()]).transform(String));

/** An object whose unknown keys are errors that name the likely key. `aliases` holds what other tools call ours. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape, aliases: Record<string, string> = {}) {
  const describeKey = (key: string): string => {
    const meant = Object.hasOwn(aliases, key) ? aliases[key] : suggest(key, Object.keys(shape));
    return `unknown key "${key}". ${meant ? `Did you mean "${meant}"?` : `The keys here are: ${Object.keys(shape).join(', ')}.`}`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(describeKey).join('\n') : undefined),
  });
}
