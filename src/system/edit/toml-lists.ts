// Edits a top-level list of [[tables]] in someone else's TOML file.
import { stringify } from 'smol-toml';
import { displayPath } from '../paths.ts';
import {
  appendBlock,
  cutSpan,
  listTableSpans,
  type TableSpan,
  type TomlDocument,
  type TomlTable,
} from './toml-edit.ts';

export function listTables({ data }: Pick<TomlDocument, 'data'>, name: string): TomlTable[] {
  const list = data[name];
  return Array.isArray(list) ? list.map((item) => Object(item)) : [];
}

/** Adds a table at the end of the file, in a way that `removeListedTable` undoes to the byte. */
export function appendListedTable(document: TomlDocument, name: string, table: TomlTable): void {
  if (name in document.data && findSpans(document, name).length === 0) throw writtenInline(document, name);
  const lines = stringify({ [name]: [table] }).trim();
  appendBlock(document, lines.split('\n'));
  document.data[name] = [...listTables(document, name), table];
}

export function removeListedTable(document: TomlDocument, name: string, index: number): void {
  const span = findSpans(document, name)[index];
  if (!span) throw writtenInline(document, name);
  cutSpan(document, span);
  document.data[name] = listTables(document, name).toSpliced(index, 1);
}

function findSpans(document: TomlDocument, name: string): TableSpan[] {
  return listTableSpans(document).filter(({ header }) => header.replace(/[\s"']/g, '') === `[[${name}]]`);
}

function writtenInline({ path }: TomlDocument, name: string): Error {
  return new Error(
    `${displayPath(path)} has "${name}" written inline. Write each as a [[${name}]] table, or remove an empty list. The file is left as it is.`,
  );
}
