import type { HookSettings } from './config.ts';

export type Quoting = 'none' | 'single' | 'double' | 'here-document';

export interface Placeholder {
  /** `files`, `commit`, `branch`, or the number of one of git's arguments. */
  name: string;
  start: number;
  end: number;
  quoting: Quoting;
  /** Where the quote or the `<<` around it stands; `start` when it is not quoted. */
  quoteStart: number;
}

// Matches a placeholder, but not the shell's `${files}`, nor a regular expression's repeat count, as in `[0-9]{3}`.
const placeholderPattern = /(?<!\$)\{(files|commit|branch)\}|(?<![$\w\]).}])\{([1-9])\}/y;
const hereDocumentPattern = /<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|(\\?)([\w.-]+))/y;

// Patterns for the places in which a second shell would parse a value.
const shell = String.raw`(?:(?<![\w.-])(?:ba|da|z|k)?sh|\$SHELL"?)(?:[ \t]+(?:-[\w-]+|pipefail))*`;
const wordSoFar = String.raw`(?:'[^']*'|"[^"]*"|[^\s'";&|()])*(?:"[^"]*)?$`;
const scriptArgumentPattern = new RegExp(String.raw`${shell}\s+-[a-z]*c\s+${wordSoFar}`);
const shellInputPattern = new RegExp(String.raw`${shell}[ \t]*<<(?:$|<[ \t]*${wordSoFar})`);
const pipeToShellPattern = new RegExp(String.raw`^(?:'[^']*'|"[^"]*"|[^'";&|\n])*\|\s*${shell}[ \t]*(?:$|[;&|)\n])`);
const evalPattern = /(?:^|[;&|(\n])\s*eval\s[^;&|\n]*$/;
const echoPattern = /\b(?:echo|printf)\s[^;&|\n]*$/;

/** The placeholders of a shell command, each with the quoting it stands in. Comments hold none. */
export function findPlaceholders(script: string): Placeholder[] {
  const found: Placeholder[] = [];
  const open: { closer: string; at: number }[] = [];
  const hereDocuments: RegExpExecArray[] = [];
  const take = (at: number, quoting: Quoting, opening = open.at(-1)?.at ?? at): void => {
    const match = matchAt(placeholderPattern, script, at);
    const quoteStart = quoting === 'none' ? at : opening;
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
      for (const operator of hereDocuments.splice(0)) {
        const [, single, double, escaped, plain] = operator;
        const end = hereDocumentEnd(script, at + 1, single ?? double ?? plain ?? '');
        // A quoted delimiter asks for the body exactly as written.
        if (plain && !escaped) for (let inner = at; inner < end; inner++) take(inner, 'here-document', operator.index);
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

/** Fills in placeholders with no quoting, for text that no shell reads. A value is never searched for more of them. */
export function fillPlaceholders(text: string, values: Record<string, string>): string {
  return text.replace(new RegExp(placeholderPattern, 'g'), (whole, word, digit) => values[word ?? digit] ?? whole);
}

/** True where a second shell would parse the value: `sh -c "… {branch}"`, `eval … {files}`, `echo {1} | sh`. */
export function isInsideShellCode(script: string, { quoteStart, quoting }: Placeholder): boolean {
  const before = script.slice(0, quoteStart);
  const isHereDocument = quoting === 'here-document';
  if (scriptArgumentPattern.test(before) || evalPattern.test(before)) return true;
  if (shellInputPattern.test(isHereDocument ? `${before}<<` : before)) return true;
  return (isHereDocument || echoPattern.test(before)) && pipeToShellPattern.test(script.slice(quoteStart));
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
