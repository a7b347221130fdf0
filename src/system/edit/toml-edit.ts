// Edits whole [tables] of someone else's TOML file as text, so that comments and layout survive.
import { parse, stringify, TomlError } from 'smol-toml';
import { displayPath } from '../paths.ts';
import type { PlannedFiles } from './planned-files.ts';

export type TomlTable = Record<string, unknown>;

export interface TomlDocument {
  path: string;
  text: string;
  /** What the text must mean. Each edit changes both, and they are compared at the end. */
  data: TomlTable;
}

export interface TableSpan {
  header: string;
  start: number;
  end: number;
}

export function editTomlFile(files: PlannedFiles, path: string, change: (document: TomlDocument) => void): void {
  const edit = (original: string | undefined, undo: Record<string, string>): string | undefined => {
    const document = { path, text: original ?? '', data: parseToml(original ?? '', path) };
    change(document);
    if (document.text === (original ?? '')) return original;
    if (!meansTheSame(document)) throw unsupportedLayout(document);
    if (original === '') undo.blank = '';
    return document.text === '' ? undo.blank : document.text;
  };
  // Such files hold people's keys, so a new one is private.
  files.edit(path, edit, 0o600);
}

export function parseToml(text: string, path: string): TomlTable {
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    throw new Error(`${displayPath(path)}:${error.line}: ${error.message.split('\n')[0]}. The file is left as it is.`);
  }
}

export function readTable(data: TomlTable, path: readonly string[]): TomlTable | undefined {
  return path.reduce<TomlTable | undefined>((table, key) => table?.[key] as TomlTable | undefined, data);
}

/** Sets a key in a table. A new table goes at the end, in a way that `removeTable` undoes to the byte. */
export function setTableValue(document: TomlDocument, path: readonly string[], key: string, value: unknown): void {
  // The last line's ending, which is the one that `removeTable` leaves behind.
  const eol = findLineEnd(document.text);
  const assignment = stringify({ [key]: value }).trim();
  const { text } = document;
  const span = readTable(document.data, path) && findTable(document, path);
  if (span) {
    const table = text.slice(span.start, span.end);
    const existing = new RegExp(`^[ \\t]*${key}[ \\t]*=[^\\r\\n]*`, 'm');
    const updated = existing.test(table) ? table.replace(existing, () => assignment) : table + eol + assignment;
    document.text = text.slice(0, span.start) + updated + text.slice(span.end);
  } else {
    appendBlock(document, [renderHeader(path), assignment]);
  }
  ensureTable(document.data, path)[key] = value;
}

export function removeTable(document: TomlDocument, path: readonly string[]): void {
  if (!readTable(document.data, path)) return;
  cutSpan(document, findTable(document, path));
  delete ensureTable(document.data, path.slice(0, -1))[path.at(-1) ?? ''];
}

export function renameTable(document: TomlDocument, from: readonly string[], to: readonly string[]): void {
  const table = readTable(document.data, from);
  if (!table || renderHeader(from) === renderHeader(to)) return;
  removeTable(document, to);
  const { start, header } = findTable(document, from);
  document.text = document.text.slice(0, start) + renderHeader(to) + document.text.slice(start + header.length);
  delete ensureTable(document.data, from.slice(0, -1))[from.at(-1) ?? ''];
  Object.assign(ensureTable(document.data, to), table);
}

/**
 * Finds each table's text, from its header to the end of its last assignment. Comments after that belong to what
 * follows.
 */
export function listTableSpans({ text }: TomlDocument): TableSpan[] {
  return [...text.matchAll(/^[ \t]*\[[^\r\n]*\](?=[ \t]*(#.*)?$)/gm)].map(({ 0: header, index: start }, index, all) => {
    const section = text.slice(start, all[index + 1]?.index);
    return { header, start, end: start + section.replace(/(\r?\n[ \t]*(#[^\r\n]*)?)*$/, '').length };
  });
}

export function appendBlock(document: TomlDocument, lines: readonly string[]): void {
  const { text } = document;
  const eol = findLineEnd(text);
  const block = lines.join(eol);
  document.text += text === '' || text.endsWith('\n') ? `${text && eol}${block}${eol}` : `${eol}${eol}${block}`;
}

export function cutSpan(document: TomlDocument, { start, end }: TableSpan): void {
  const before = document.text.slice(0, start);
  const after = document.text.slice(end);
  document.text = before === '' ? after.replace(/^(\r?\n){1,2}/, '') : before.replace(/(\r?\n){1,2}$/, '') + after;
}

function findLineEnd(text: string): string {
  return /\r\n[^\n]*$/.test(text) ? '\r\n' : '\n';
}

function findTable(document: TomlDocument, path: readonly string[]): TableSpan {
  const span = listTableSpans(document).find(({ header }) => namesTable(header, path));
  if (!span) throw unsupportedLayout(document);
  return span;
}

function namesTable(header: string, path: readonly string[]): boolean {
  try {
    const table = readTable(parse(header), path);
    return table !== undefined && Object.keys(table).length === 0;
  } catch {
    // A line of a multi-line string or array can look like a header.
    return false;
  }
}

function renderHeader(path: readonly string[]): string {
  return `[${path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.')}]`;
}

function ensureTable(data: TomlTable, path: readonly string[]): TomlTable {
  return path.reduce((table, key) => {
    table[key] ??= {};
    return table[key] as TomlTable;
  }, data);
}

function meansTheSame({ text, path, data }: TomlDocument): boolean {
  try {
    return process.getBuiltinModule('node:util').isDeepStrictEqual(listValues(parseToml(text, path)), listValues(data));
  } catch {
    return false;
  }
}

/**
 * Lists a document's values as sorted `path=value` lines. Empty tables are left out, since they come and go with their
 * headers.
 */
function listValues(value: unknown, prefix = ''): string[] {
  if (typeof value !== 'object' || value === null || value instanceof Date) return [`${prefix}=${String(value)}`];
  return Object.entries(value)
    .flatMap(([key, inner]) => listValues(inner, `${prefix}.${JSON.stringify(key)}`))
    .sort();
}

function unsupportedLayout({ path }: TomlDocument): Error {
  return new Error(
    `${displayPath(path)} has the table that we must edit written inline. Give it a [header] of its own. The file is left as it is.`,
  );
}
