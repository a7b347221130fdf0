// The three checks that fix what they find.
import { type Check, type CheckedFile, lineAt } from '../check.ts';

// In patches, tables and test snapshots, the white space at the end of a line is content.
const exactFormats = /\.(?:patch|diff|csv|tsv|snap)$/i;
const markdown = /\.(?:md|markdown|mdx)$/i;
const blanks = ' \t\f\r';
const mayTrail = /[ \t\f]\r?\n|\r\r\n/;

export const trailingWhitespace: Check = () => ({
  findProblems(file) {
    const text = readFixable(file);
    if (!text || !(mayTrail.test(text) || blanks.includes(text.slice(-1)))) return [];
    const fixed = trimLines(text, file.path).split('\n');
    return text
      .split('\n')
      .flatMap((line, index) => (line === fixed[index] ? [] : { line: index + 1, message: 'ends in white space' }));
  },
  excuses: (_, { binary, whitespace }) => binary === 'set' || whitespace === 'unset',
  fix: trimLines,
});

export const endOfFile: Check = () => ({
  findProblems(file) {
    const text = readFixable(file);
    if (!text) return [];
    const { length } = endWithOneNewline(text);
    if (length === text.length) return [];
    const message = length > text.length ? 'has no newline at its end' : 'has blank lines at its end';
    return [{ line: lineAt(text, Math.min(length, text.length)), message }];
  },
  excuses: (_, { binary, whitespace }) => binary === 'set' || whitespace === 'unset',
  fix: endWithOneNewline,
});

export const lineEndings: Check = () => ({
  findProblems(file) {
    const text = readFixable(file);
    const [commonest, second] = text?.includes('\r') ? rankEndings(text) : [];
    if (!text || !commonest || !second) return [];
    const odd = text.matchAll(/\r\n?|\n/g).find(([ending]) => ending !== commonest);
    return [{ line: lineAt(text, odd?.index ?? 0), message: 'ends differently from most lines' }];
  },
  excuses: (_, { text }) => text === 'unset',
  fix(text) {
    const [commonest = '\n'] = rankEndings(text);
    return text.replace(/\r\n?|\n/g, commonest) + (/[\r\n]/.test(text.slice(-1)) ? '' : commonest);
  },
});

function readFixable({ path, readText }: CheckedFile): string | undefined {
  if (exactFormats.test(path)) return undefined;
  const text = readText();
  // The name of a folder's icon on macOS ends in a carriage return.
  return path.endsWith('.gitignore') && /^Icon(?:\r\r|\[\r)/m.test(text ?? '') ? undefined : text;
}

/** In Markdown, two spaces after text are a line break, and stay. */
function trimLines(text: string, path: string): string {
  const keepsBreaks = markdown.test(path);
  const trim = (line: string): string => {
    const ending = line.endsWith('\r') ? '\r' : '';
    const body = line.slice(0, line.length - ending.length);
    const kept = body.slice(0, findEndOfContent(body, blanks));
    return kept + (keepsBreaks && kept !== '' && body.endsWith('  ') ? '  ' : '') + ending;
  };
  return text.split('\n').map(trim).join('\n');
}

function endWithOneNewline(text: string): string {
  const end = findEndOfContent(text, '\r\n');
  if (end === 0) return '';
  if (end < text.length) return text.slice(0, end + (text.startsWith('\r\n', end) ? 2 : 1));
  return `${text}\n`;
}

/** A regular expression would take quadratic time on a long run of these characters that is not at the end. */
function findEndOfContent(text: string, trailing: string): number {
  let end = text.length;
  while (end > 0 && trailing.includes(text.charAt(end - 1))) end--;
  return end;
}

/** The line endings that a text has, commonest first. A tie goes to LF, and then to CRLF. */
function rankEndings(text: string): string[] {
  const count = (part: string): number => {
    let found = 0;
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) found++;
    return found;
  };
  const pairs = count('\r\n');
  return Object.entries({ '\n': count('\n') - pairs, '\r\n': pairs, '\r': count('\r') - pairs })
    .filter(([, times]) => times > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([ending]) => ending);
}
