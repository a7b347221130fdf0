import type { HookSettings } from './config.ts';

export type Quoting = 'none' | 'single' | 'double' | 'here-document';

export interface Placeholder {
  /** `files`, `commit`, `branch`, or the number of one of git's arguments. */
  name: string;
  start: number;
  end: number;
  quoting: Quoting;
  /** Where the outermost quote around it opens; `start` when it is not quoted. */
  quoteStart: number;
}

// `${files}` is the shell's, and a number after a regular expression's atom, as in `[0-9]{3}`, is a repeat count.
const placeholderPattern = /(?<!\$)\{(files|commit|branch)\}|(?<![$\w\]).}])\{([1-9])\}/y;
const hereDocumentPattern = /<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|(\\?)([\w.-]+))/y;

/** The placeholders of a shell command, each with the quoting it stands in. Comments hold none. */
export function findPlaceholders(script: string): Placeholder[] {
  const found: Placeholder[] = [];
  const open: { closer: string; at: number }[] = [];
  const hereDocuments: RegExpExecArray[] = [];
  const take = (at: number, quoting: Quoting): void => {
    const match = matchAt(placeholderPattern, script, at);
    const quoteStart = quoting === 'single' || quoting === 'double' ? (open.at(-1)?.at ?? at) : at;
    if (match)
      found.push({ name: match[1] ?? match[2] ?? '', start: at, end: at + match[0].length, quoting, quoteStart });
  };
  for (let at = 0; at < script.length; at++) {
    const character = script.charAt(at);
    const closer = open.at(-1)?.closer;
    if (character === closer) open.pop();
    else if (character === '{') take(at, closer === "'" ? 'single' : closer === '"' ? 'double' : 'none');
    else if (closer === "'") continue;
    else if (character === '\\') at++;
    else if (character === '`') open.push({ closer: '`', at });
    else if (script.startsWith('$(', at)) open.push({ closer: ')', at: at++ });
    else if (closer === '"') continue;
    else if (character === '"' || character === "'") open.push({ closer: character, at });
    else if (character === '(') open.push({ closer: ')', at });
    else if (character === '#' && /^[\s;&|(]?$/.test(script.charAt(at - 1))) at = lineEnd(script, at) - 1;
    else if (character === '<' && script[at - 1] !== '<') {
      const match = matchAt(hereDocumentPattern, script, at);
      if (match) hereDocuments.push(match);
    } else if (character === '\n') {
      for (const [, single, double, escaped, plain] of hereDocuments.splice(0)) {
        const end = hereDocumentEnd(script, at + 1, single ?? double ?? plain ?? '');
        // A quoted delimiter asks for the body exactly as written.
        if (plain && !escaped) for (let inner = at; inner < end; inner++) take(inner, 'here-document');
        at = end;
      }
    }
  }
  return found;
}

/** The names that a hook's command or prompt uses. */
export function listPlaceholders({ run, prompt, outputFile, resultFile }: HookSettings): string[] {
  if (run !== undefined) return findPlaceholders(run).map(({ name }) => name);
  const matches = [prompt, outputFile, resultFile].join('\n').matchAll(new RegExp(placeholderPattern, 'g'));
  return [...matches].map(([, word, digit]) => word ?? digit ?? '');
}

/** For text that no shell reads. A value is never searched for placeholders of its own. */
export function fillPlaceholders(text: string, values: Record<string, string>): string {
  return text.replace(new RegExp(placeholderPattern, 'g'), (whole, word, digit) => values[word ?? digit] ?? whole);
}

/** True where a second shell would parse the value: `sh -c "… {branch}"`, `eval … {files}`. */
export function isInsideShellCode(script: string, { quoteStart }: Placeholder): boolean {
  return /(?:\b(?:ba|da|z|k)?sh\s+(?:-\S+\s+(?:pipefail\s+)?)*-[a-z]*c\s+|(?:^|[;&|(\n])\s*eval\s[^;&|\n]*)$/.test(
    script.slice(0, quoteStart),
  );
}

function matchAt(pattern: RegExp, script: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(script);
}

function lineEnd(script: string, from: number): number {
  const end = script.indexOf('\n', from);
  return end < 0 ? script.length : end;
}

function hereDocumentEnd(script: string, bodyStart: number, delimiter: string): number {
  for (let at = bodyStart; at < script.length; at = lineEnd(script, at) + 1) {
    if (script.slice(at, lineEnd(script, at)).replace(/^\t+/, '') === delimiter) return lineEnd(script, at);
  }
  return script.length;
}
