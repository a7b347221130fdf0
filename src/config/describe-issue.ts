import type { z } from 'zod';
import { suggest } from './suggest.ts';

type Issue = z.core.$ZodIssue;

export interface DescribedIssue {
  path: PropertyKey[];
  message: string;
}

const kinds: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'indented "key: value" lines',
  record: 'indented "key: value" lines',
};

/** Words for what zod reports only as codes. The schema's own messages pass through untouched. */
export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') {
    const needsQuotes = issue.expected === 'string' && issue.input !== null && !Array.isArray(issue.input);
    const expected = kinds[issue.expected] ?? `a ${issue.expected}`;
    return `expected ${expected}, found ${describeValue(issue.input)}.${needsQuotes ? ' Put it in quotes.' : ''}`;
  }
  if (issue.code !== 'invalid_value') return undefined;
  const options = issue.values.map(String);
  const meant = typeof issue.input === 'string' && suggest(issue.input, options);
  return `expected one of ${options.join(', ')}; found ${describeValue(issue.input)}.${meant ? ` Did you mean "${meant}"?` : ''}`;
}

/** Splits a nested issue into one entry for each place in the file. */
export function flattenIssue(issue: Issue, parent: PropertyKey[] = []): DescribedIssue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_key') return issue.issues.flatMap((inner) => flattenIssue(inner, path));
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }));
  }
  if (issue.code !== 'invalid_union' || issue.message !== 'Invalid input') return [{ path, message: issue.message }];
  // Of "one value or a list", report the form that was written.
  const written = issue.errors.find((branch) => branch.some((inner) => inner.path.length > 0)) ?? issue.errors[0] ?? [];
  return written.flatMap((inner) => flattenIssue(inner, path));
}

function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value !== 'object') return JSON.stringify(value).slice(0, 60);
  return Array.isArray(value) ? 'a list' : 'keys and values';
}
