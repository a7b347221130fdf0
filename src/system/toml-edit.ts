// Edits whole [tables] of someone else's TOML file as text, so that comments and layout survive.
import { parse, stringify, TomlError } from 'smol-toml';
import { displayPath } from './paths.ts';
import type { PlannedFiles } from './planned-files.ts';

export type TomlTable = Record<string, unknown>;

export interface TomlDocument {
  path: string;
  text: string;
  /** What the text must mean. Each edit changes both, and they are compared at the end. */
  data: TomlTable;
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

/** A new table goes at the end, in a way that `removeTable` undoes to the byte. */
export function setTableValue(document: TomlDocument, path: readonly string[], key: string, value: unknown): void {
  // The last line's ending, which is the one that `removeTable` leaves behind.
  const eol = /\r\n[^\n]*$/.test(document.text) ? '\r\n' : '\n';
  const assignment = stringify({ [key]: value }).trim();
  const { text } = document;
  const span = readTable(document.data, path) && findTable(document, path);
  if (span) {
    const table = text.slice(span.start, span.end);
    const existing = new RegExp(`^[ \\t]*${key}[ \\t]*=[^\\r\\n]*`, 'm');
    const updated = existing.test(table) ? table.replace(existing, () => assignment) : table + eol + assignment;
    document.text = text.slice(0, span.start) + updated + text.slice(span.end);
  } else {
    const block = renderHeader(path) + eol + assignment;
    document.text += text === '' || text.endsWith('\n') ? `${text && eol}${block}${eol}` : `${eol}${eol}${block}`;
  }
  ensureTable(document.data, path)[key] = value;
}

export function removeTable(document: TomlDocument, path: readonly string[]): void {
  if (!readTable(document.data, path)) return;
  const { start, end } = findTable(document, path);
  const before = document.text.slice(0, start);
  const after = document.text.slice(end);
  document.text = before === '' ? after.replace(/^(\r?\n){1,2}/, '') : before.replace(/(\r?\n){1,2}$/, '') + after;
  delete ensureTable(document.data, path.slice(0, -1))[path.at(-1) ?? ''];
}

export function renameTable(document: TomlDocument, from: readonly string[], to: readonly string[]): void {
  const table = readTable(document.data, from);
  if (!table || renderHeader(from) === renderHeader(to)) return;
  removeTable(document, to);
  const { start, headerEnd } = findTable(document, from);
  document.text = document.text.slice(0, start) + renderHeader(to) + document.text.slice(headerEnd);
  delete ensureTable(document.data, from.slice(0, -1))[from.at(-1) ?? ''];
  Object.assign(ensureTable(document.data, to), table);
}

/** From its header to the end of its last assignment. Comments after that belong to what follows. */
function findTable(document: TomlDocument, path: readonly string[]): { start: number; headerEnd: number; end: number } {
  const headers = [...document.text.matchAll(/^[ \t]*\[[^\r\n]*\](?=[ \t]*(#.*)?$)/gm)];
  const index = headers.findIndex(([header]) => namesTable(header, path));
  const header = headers[index];
  if (!header) throw unsupportedLayout(document);
  const section = document.text.slice(header.index, headers[index + 1]?.index);
  const length = section.replace(/(\r?\n[ \t]*(#[^\r\n]*)?)*$/, '').length;
  return { start: header.index, headerEnd: header.index + header[0].length, end: header.index + length };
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

/** Flat and sorted, and blind to empty tables, which come and go with their headers. */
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
