import { getNodeValue } from 'jsonc-parser';
import { debugError } from '../../system/debug.ts';
import { parseDocument } from '../../system/edit/json-document.ts';
import { parseToml, type TomlTable } from '../../system/edit/toml-edit.ts';
import { readRegularFile, readTextIfPresent } from '../../system/files.ts';

type Settings = Record<string, unknown>;
type Parse = (text: string) => unknown;

/**
 * Reads an agent's JSON settings. A missing or blank file is empty; one that does not parse throws, naming the line.
 */
export function readSettings(path: string, comments = false): Settings {
  return parseSettingsOrThrow(readTextIfPresent(path) ?? '', path, comments);
}

export function parseSettingsOrThrow(saved: string, path: string, comments = false): Settings {
  const text = saved.replace(/^\uFEFF/, '');
  return text.trim() ? getNodeValue(parseDocument({ path, text, undo: {}, comments })) : {};
}

/** As `readSettings`, for TOML. */
export function readTomlSettings(path: string): TomlTable {
  return parseToml(readTextIfPresent(path) ?? '', path);
}

/** As `parseSettingsIfValid`, for a file. A missing or unreadable one gives undefined too. */
export function readSettingsIfValid(path: string, parse?: Parse): Settings | undefined {
  return parseSettingsIfValid(readRegularFile(path), parse);
}

/**
 * Parses an agent's settings, and gives undefined if they do not parse, as for a file that the agent would ignore. The
 * parser's message is dropped, since it quotes the text.
 */
export function parseSettingsIfValid(text: string | undefined, parse: Parse = JSON.parse): Settings | undefined {
  try {
    return text === undefined ? undefined : Object(parse(text.replace(/^\uFEFF/, '')));
  } catch (error) {
    debugError("parsing an agent's settings", error);
    return undefined;
  }
}
