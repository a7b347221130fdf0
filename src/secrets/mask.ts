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

// biome-ignore lint/suspicious/noControlCharactersInRegex: each code starts with the escape character.
const colorCode = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

/** A text as it reads on a screen, since a colour code may split a secret. `locate` gives a character's place in the text. */
export function withoutColors(text: string): { plain: string; locate(index: number): number } {
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  const plain = text.replace(colorCode, (code: string, at: number) => {
    shifts.push({ from: at - by, by: by + code.length });
    by += code.length;
    return '';
  });
  const locate = (index: number): number => {
    let [low, high] = [0, shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((shifts[middle]?.from ?? 0) <= index) low = middle + 1;
      else high = middle;
    }
    return index + (shifts[low - 1]?.by ?? 0);
  };
  return { plain, locate };
}

/** Those of the secrets that a text shows. */
export function listShown(text: string, secrets: readonly Secret[]): Secret[] {
  const { plain } = withoutColors(text);
  return secrets.filter((secret) => listSpellings(secret).some((spelling) => plain.includes(spelling)));
}

/** Finds these secrets and all well-known tokens, in order. Those that overlap become one. */
export function findSecrets(text: string, secrets: readonly Secret[]): Span[] {
  const { plain, locate } = withoutColors(text);
  const found: Span[] = [];
  for (const secret of secrets) {
    for (const spelling of listSpellings(secret)) {
      for (let start = plain.indexOf(spelling); start >= 0; start = plain.indexOf(spelling, start + 1))
        found.push({ name: secret.name, start, end: start + spelling.length });
    }
  }
  const spans = [...found, ...findTokens(plain)].map(({ name, start, end }) => ({
    name,
    start: locate(start),
    end: locate(end - 1) + 1,
  }));
  // A colour code may be all that parts a token from the word before it.
  const parted = plain === text ? [] : findTokens(text);
  const merged: Span[] = [];
  for (const span of [...spans, ...parted].sort((a, b) => a.start - b.start)) {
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
