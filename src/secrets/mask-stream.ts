import { findSecrets, listSpellings, maskText, withoutColors } from './mask.ts';
import { findUnfinishedToken } from './tokens.ts';
import type { Secret } from './values.ts';

/** A project's secrets. */
export interface SecretSource {
  /** The values that may be secret. */
  listCandidates(): readonly Secret[];
  /** Those that this text shows, and that are secret. */
  findShown(text: string): Secret[];
}

export interface MaskingStream {
  append(chunk: string | Buffer): void;
  /** Writes what was held back. */
  end(): void;
}

/**
 * Masks output that comes in chunks. It holds back only an end that could be the start of a secret, so a prompt or a
 * progress bar shows at once. All other bytes pass unchanged, UTF-8 or not.
 */
export function createMaskingStream(source: SecretSource, write: (bytes: Buffer) => void): MaskingStream {
  let held: Buffer = Buffer.alloc(0);
  const release = (text: string, shown: readonly Secret[]): void => {
    const masked = maskText(text, shown);
    // Most chunks hold no secret, and go out uncopied. Copies of a noisy job's output would pile up in memory.
    write(masked === text ? held.subarray(0, text.length) : Buffer.from(masked, 'latin1'));
    held = Buffer.from(held.subarray(text.length));
  };
  return {
    append(chunk) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      held = held.length > 0 ? Buffer.concat([held, bytes]) : bytes;
      const text = held.toString('latin1');
      const shown = source.findShown(text);
      const cut = findCut(text, source.listCandidates().flatMap(listSpellings));
      const straddling =
        cut < text.length && findSecrets(text, shown).find(({ start, end }) => start < cut && cut < end);
      release(text.slice(0, straddling ? straddling.start : cut), shown);
    },
    end() {
      const text = held.toString('latin1');
      release(text, source.findShown(text));
    },
  };
}

/** Where the end of a text starts that more text could make into a secret, or into a colour code inside one. */
function findCut(text: string, spellings: readonly string[]): number {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: each code starts with the escape character.
  const whole = text.replace(/\x1b(?:\[[\d;:]{0,40}|\()?$/, '');
  const { plain, locate } = withoutColors(whole);
  const cut = spellings.reduce(
    (least, each) => Math.min(least, findUnfinished(plain, each)),
    findUnfinishedToken(plain),
  );
  return Math.min(locate(cut), findUnfinishedToken(whole));
}

/** Where the longest end of `text` starts that is a beginning of `whole`. The length of `text`, if there is none. */
function findUnfinished(text: string, whole: string): number {
  const first = whole.charAt(0);
  for (
    let start = text.indexOf(first, text.length - whole.length + 1);
    start >= 0;
    start = text.indexOf(first, start + 1)
  ) {
    if (whole.startsWith(text.slice(start))) return start;
  }
  return text.length;
}
