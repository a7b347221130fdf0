import { getNodeValue } from 'jsonc-parser';
import { parseDocument } from '../../system/edit/json-document.ts';
import { readTextIfPresent } from '../../system/files.ts';

/**
 * Reads an agent's JSON settings. A missing or blank file is empty; one that does not parse throws, naming the line.
 */
export function readSettings(path: string, comments = false): Record<string, unknown> {
  return parseSettingsOrThrow(readTextIfPresent(path) ?? '', path, comments);
}

export function parseSettingsOrThrow(saved: string, path: string, comments = false): Record<string, unknown> {
  const text = saved.replace(/^\uFEFF/, '');
  return text.trim() ? getNodeValue(parseDocument({ path, text, undo: {}, comments })) : {};
}

/** The value at a path of keys, if there is one. */
export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value);
}
