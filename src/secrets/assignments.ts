import { parseJson } from '../system/json.ts';

export interface Assignment {
  key: string;
  value: string;
}

// A quote counts only if its pair ends a line, so that one left open does not swallow the lines below.
const assignment =
  /^[ \t#-]*(?:export[ \t]+)?["']?([\w./:@-]{1,200}?)["']?[ \t]*(?:=|:(?=[ \t"]))[ \t]*(?:("(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)[ \t,;]*(?:#.*)?$|(.*))/gm;
const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/**
 * Lists the keys and values in a dotenv file, or in JSON, INI, TOML or YAML of the plain kind. Lines that are commented
 * out count, since an old key may still work. Where loaders disagree on a value, each reading is listed.
 */
export function listAssignments(text: string): Assignment[] {
  const json = /^\s*[{[]/.test(text) ? parseJson(text) : undefined;
  if (json !== undefined) return listFields('', json);
  return [...text.replace(/\r\n?/g, '\n').matchAll(assignment)].flatMap(([, key = '', quoted, bare = '']) =>
    [...new Set(quoted ? readQuoted(quoted) : readBare(bare))].map((value) => ({ key, value })),
  );
}

function readQuoted(quoted: string): string[] {
  const inner = quoted.slice(1, -1);
  return [inner, inner.replace(/\\([nrt"$\\])/g, (_, letter: string) => escapes[letter] ?? letter)];
}

/** A shell starts a comment only after a space. Node's loaders start one at any `#`. */
function readBare(bare: string): string[] {
  return [/[ \t]#.*/, /#.*/].map((comment) => bare.replace(comment, '').trim().replace(/^["']/, ''));
}

function listFields(key: string, value: unknown): Assignment[] {
  if (typeof value === 'string') return [{ key, value }];
  return Object.entries(Object(value)).flatMap(([name, each]) => listFields(Array.isArray(value) ? key : name, each));
}
