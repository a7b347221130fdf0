// Our own MCP server, as it stands in a provider's settings.
import { getNodeValue, type JSONPath } from 'jsonc-parser';
import { editJsonFile, findNode, type JsonDocument } from '../../system/edit/json-document.ts';
import { addProperty, removeItem } from '../../system/edit/json-edit.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { displayPath } from '../../system/paths.ts';

export const mcpServerName = 'agenthooks';

// Finds the launcher as a hook's entry does, but without `${…}`, which agents expand themselves and cannot nest.
const script = [
  'ah=$XDG_STATE_HOME',
  '[ -n "$ah" ] || ah=$HOME/.local/state',
  'ah=$ah/agenthooks/launcher',
  '[ -z "$AGENTHOOKS_HOME" ] || ah=$AGENTHOOKS_HOME/launcher',
  '[ ! -r "$ah" ] || . "$ah"',
].join('; ');

/** Our server's definition. It is committed, so it holds no machine path. Without a launcher it exits 0 in silence. */
export const mcpEntry = { command: '/bin/sh', args: ['-c', script, 'agenthooks', 'mcp'] };

/** Whether a server's definition is ours, whatever keys the person has added to it. */
export function isMcpEntry(definition: unknown): boolean {
  const { command, args = [] } = Object(definition);
  return /^\/bin\/sh -c ah=.* agenthooks mcp$/.test([command, args].flat().join(' '));
}

/** Whether a file may hold our server. It does not parse, so that a broken file with nothing of ours is no error. */
export function mayHoldMcpEntry(files: PlannedFiles, path: string): boolean {
  return files.read(path)?.includes('agenthooks/launcher') ?? false;
}

export function describeNameClash(path: string): string {
  return `${displayPath(path)} has another MCP server named "${mcpServerName}", which is left as it is. Rename it to get the job tools.`;
}

/** Adds our server to the JSON object at `parent`, or takes it out. Returns notes for the person. */
export function setJsonMcpEntry(
  files: PlannedFiles,
  path: string,
  parent: JSONPath,
  isWanted: boolean,
  { entry = mcpEntry, comments = false }: { entry?: object; comments?: boolean } = {},
): string[] {
  const notes: string[] = [];
  const change = (document: JsonDocument): void => {
    const place = [...parent, mcpServerName];
    const node = findNode(document, place);
    const isOurs = node !== undefined && isMcpEntry(getNodeValue(node));
    if (isWanted && !node) addProperty(document, place, entry);
    else if (isWanted && !isOurs) notes.push(describeNameClash(path));
    else if (!isWanted && isOurs) removeItem(document, place);
  };
  if (isWanted || mayHoldMcpEntry(files, path)) editJsonFile(files, path, change, comments);
  return notes;
}
