import { findTokens, type Span } from './tokens.ts';
import type { Secret } from './values.ts';

/** The names in the masks that a text holds. */
export function listMaskNames(text: string): string[] {
  return [...text.matchAll(/\[masked by agenthooks: ([\w .-]+)\]/g)].map(([, name = '']) => name);
}

/** The ways in which a value turns up: as it is, in JSON, in a URL, and as bytes that were read as Latin-1. */
export function listSpellings({ value }: Secret): string[] {
  if (/^[\w.-]+$/.test(value)) return [value];
  const texts = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
  return [...new Set([...texts, ...texts.map((text) => Buffer.from(text).toString('latin1'))])];
}

export function isShownIn(text: string, secret: Secret): boolean {
  return listSpellings(secret).some((spelling) => text.includes(spelling));
}

/** Finds these secrets and all well-known tokens, in order. Those that overlap become one. */
export function findSecrets(text: string, secrets: readonly Secret[]): Span[] {
  const spans: Span[] = [];
  for (const secret of secrets) {
    for (const spelling of listSpellings(secret)) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + 1))
        spans.push({ name: secret.name, start, end: start + spelling.length });
    }
  }
  const merged: Span[] = [];
  for (const span of [...spans, ...findTokens(text)].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

/** Puts a mask in the place of each of these secrets, and of each well-known token. */
export function maskText(text: string, secrets: readonly Secret[] = []): string {
  const spans = findSecrets(text, secrets);
  const pieces = spans.map(
    ({ name, start }, index) => `${text.slice(spans[index - 1]?.end ?? 0, start)}[masked by agenthooks: ${name}]`,
  );
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** The strings in a JSON value, apart from those under the keys that `skips` matches. */
export function listStrings(value: unknown, skips?: RegExp): string[] {
  if (typeof value === 'string') return [value];
  return Object.entries(Object(value)).flatMap(([key, each]) => (skips?.test(key) ? [] : listStrings(each, skips)));
}

/** A copy of a JSON value, in the same shape, with each string masked. */
export function maskStrings<Value>(value: Value, mask: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'string' ? mask(each) : each)));
}
