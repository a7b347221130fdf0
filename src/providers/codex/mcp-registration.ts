import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import {
  editTomlFile,
  parseToml,
  readTable,
  removeTable,
  setTableValue,
  type TomlDocument,
} from '../../system/edit/toml-edit.ts';
import { displayPath } from '../../system/paths.ts';
import type { SetupRequest } from '../contracts/setup.ts';
import { describeNameClash, isMcpEntry, mayHoldMcpEntry, mcpEntry, mcpServerName } from '../shared/mcp-entry.ts';
import { parseSettingsIfValid } from '../shared/read-settings.ts';
import { projectConfigPath, userConfigPath } from './home.ts';

const table = ['mcp_servers', mcpServerName];
// Codex gives a server little more than HOME and PATH. These lead to our state and settings, and to its own.
const forwardedVariables = ['AGENTHOOKS', 'AGENTHOOKS_HOME', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME', 'CODEX_HOME'];
// `job_output` may wait for ten minutes.
const toolTimeoutSeconds = 660;

/**
 * Plans adding or removing our MCP server. It sets no approval mode, so Codex asks before any tool that is not
 * read-only.
 */
export function registerMcpServer({ workspace, mcp }: SetupRequest, files: PlannedFiles): string[] {
  const path = workspace ? projectConfigPath(workspace.root) : userConfigPath();
  if (!mcp && !mayHoldMcpEntry(files, path)) return [];
  const notes: string[] = [];
  editTomlFile(files, path, (document) => {
    const existing = readTable(document.data, table);
    if (mcp && !existing) {
      const keys = { ...mcpEntry, env_vars: forwardedVariables, tool_timeout_sec: toolTimeoutSeconds };
      for (const [key, value] of Object.entries(keys)) setTableValue(document, table, key, value);
    } else if (mcp && !isMcpEntry(existing)) notes.push(describeNameClash(path));
    else if (!mcp && isMcpEntry(existing)) removeWithSubtables(document, table);
  });
  if (!workspace) return notes;
  // A new TOML file is private by default, but a project's is committed.
  files.edit(path, (text) => text, 0o644);
  return mcp && notes.length === 0 ? listMergeNotes(files) : notes;
}

/**
 * Removes a table and those under it. Codex keeps a person's approvals under the server's table, and rejects a config
 * that has only those.
 */
function removeWithSubtables(document: TomlDocument, path: readonly string[]): void {
  for (const [key, value] of Object.entries(readTable(document.data, path) ?? {})) {
    if (typeof value === 'object' && !Array.isArray(value)) removeWithSubtables(document, [...path, key]);
  }
  try {
    removeTable(document, path);
  } catch (error) {
    // A subtable without a header of its own goes with its parent.
    if (path === table) throw error;
  }
}

function listMergeNotes(files: PlannedFiles): string[] {
  const path = userConfigPath();
  const theirs = readTable(parseSettingsIfValid(files.read(path), (text) => parseToml(text, path)) ?? {}, table);
  if (!(theirs?.command ?? theirs?.url) || isMcpEntry(theirs)) return [];
  return [
    `It would merge ours with the other MCP server named "${mcpServerName}" in ${displayPath(path)}. Rename that one.`,
  ];
}
