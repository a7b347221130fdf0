// Edits someone else's JSON as text. Adding an item and removing it are exact inverses, down to the white space.
import { createScanner, type JSONPath, type Node } from 'jsonc-parser';
import { displayPath } from '../paths.ts';
import { findNode, type JsonDocument } from './json-document.ts';

/** Adds to the end of the list at `path`, creating what is missing on the way. */
export function appendItem(document: JsonDocument, path: JSONPath, value: unknown): void {
  const list = findNode(document, path);
  if (!list) addProperty(document, path, [value]);
  else insertLast(document, path, expectType(document, path, list, 'array'), value);
}

/** Adds a property that does not exist yet, creating what is missing on the way. */
export function addProperty(document: JsonDocument, path: JSONPath, value: unknown): void {
  const parentPath = path.slice(0, -1);
  const key = String(path.at(-1));
  const parent = findNode(document, parentPath);
  if (!parent) addProperty(document, parentPath, { [key]: value });
  else insertLast(document, parentPath, expectType(document, parentPath, parent, 'object'), value, key);
}

export function replaceValue(document: JsonDocument, path: JSONPath, value: unknown): void {
  const node = findNode(document, path);
  if (node)
    splice(
      document,
      node.offset,
      node.offset + node.length,
      render(document, value, indentAt(document.text, node.offset)),
    );
}

/** Removes an item or a property, and each container that this leaves empty, unless that was there before us. */
export function removeItem(document: JsonDocument, path: JSONPath): void {
  const found = findNode(document, path);
  const item = found?.parent?.type === 'property' ? found.parent : found;
  const container = item?.parent;
  if (!item || !container?.children) return;
  const { text } = document;
  const index = container.children.indexOf(item);
  const previous = container.children[index - 1];
  const start = text.slice(0, item.offset).trimEnd().length;
  if (index < container.children.length - 1) {
    const comma = findComma(text, endOf(item));
    splice(document, comma, comma + 1, '');
    splice(document, start, endOf(item), '');
  } else if (previous) {
    const comma = findComma(text, endOf(previous));
    splice(document, start, endOf(item), '');
    splice(document, comma, comma + 1, '');
  } else {
    const parentPath = path.slice(0, -1);
    const original = document.undo[JSON.stringify(parentPath)];
    const hasComments =
      (text.slice(container.offset + 1, start) + text.slice(endOf(item), endOf(container) - 1)).trim() !== '';
    if (hasComments) splice(document, start, endOf(item), '');
    else if (original === undefined && parentPath.length > 0) removeItem(document, parentPath);
    else splice(document, start, endOf(container) - 1, original ?? '');
  }
}

function insertLast(document: JsonDocument, path: JSONPath, container: Node, value: unknown, key?: string): void {
  const { text } = document;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const { unit, eol } = detectLayout(text);
  const outer = indentAt(text, container.offset);
  const isOwnLine = last !== undefined && text.slice(container.offset, last.offset).includes('\n');
  const indent = isOwnLine ? indentAt(text, last.offset) : outer + unit;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${unit ? ' ' : ''}`;
  const item = `${unit ? eol + indent : ''}${label}${render(document, value, indent)}`;
  if (last) {
    splice(document, contentEnd, contentEnd, item);
    splice(document, endOf(last), endOf(last), ',');
  } else if (contentEnd > container.offset + 1) {
    splice(document, contentEnd, contentEnd, item);
  } else {
    document.undo[JSON.stringify(path)] = text.slice(contentEnd, close);
    splice(document, contentEnd, close, unit ? item + eol + outer : item);
  }
}

function render({ text }: JsonDocument, value: unknown, indent: string): string {
  const { unit, eol } = detectLayout(text);
  return JSON.stringify(value, null, unit).replaceAll('\n', eol + indent);
}

/** Finds a file's indentation and line ending. A file on one line has no indentation, and so stays on one line. */
function detectLayout(text: string): { unit: string; eol: string } {
  const isOneLine = text.includes('"') && !text.trim().includes('\n');
  return {
    unit: isOneLine ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '),
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function findComma(text: string, from: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();
  return scanner.getTokenOffset();
}

function expectType(document: JsonDocument, path: JSONPath, node: Node, type: 'array' | 'object'): Node {
  if (node.type === type) return node;
  throw new Error(
    `${displayPath(document.path)}: expected an ${type} at "${path.join('.')}", found ${node.type}. The file is left as it is.`,
  );
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(document: JsonDocument, start: number, end: number, replacement: string): void {
  document.text = document.text.slice(0, start) + replacement + document.text.slice(end);
}
