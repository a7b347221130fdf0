import { posix } from 'node:path';
import { flattenText, shorten } from '../../system/text.ts';
import type { ReportedFinding } from './format.ts';
import { severities } from './severity.ts';

const longestTitle = 200;
const longestDetail = 8000;
const longestPath = 1000;

/**
 * Makes a finding of one entry of a reviewer's list. A field that is wrong costs only that field, since the defect may
 * be real. Undefined for an entry that says nothing.
 */
export function readFinding(entry: unknown, root: string | undefined): ReportedFinding | undefined {
  const fields: Record<string, unknown> = typeof entry === 'string' ? { detail: entry } : Object(entry);
  const detail = readText(fields.detail ?? fields.description);
  const title = flattenText(readText(fields.title) || (detail.split('\n', 1)[0] ?? ''), longestTitle);
  if (title === '') return undefined;
  const severity = severities.find((name) => name === readText(fields.severity).toLowerCase()) ?? 'medium';
  const file = readPath(readText(fields.file), root);
  const line = typeof fields.line === 'number' ? fields.line : Number.parseInt(readText(fields.line), 10);
  return {
    ...{ severity, title, detail: shorten(detail, longestDetail) },
    ...(file && { file }),
    ...(file && Number.isSafeInteger(line) && line > 0 && { line }),
  };
}

/** A string without what a terminal would act on, or what turns its text around. */
function readText(value: unknown): string {
  if (typeof value !== 'string') return '';
  return value
    .replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '')
    .toWellFormed()
    .trim();
}

function readPath(text: string, root: string | undefined): string | undefined {
  if (text.length > longestPath || text.includes('\n')) return undefined;
  const path = root && posix.isAbsolute(text) ? posix.relative(root, text) : posix.normalize(text);
  return /^(?:\/|\.?$|\.\.(?:\/|$))/.test(path) ? undefined : path;
}
