import { findWorktree } from '../../git/workspace.ts';
import type { AgentRun } from '../contracts/dispatch.ts';
import { parseHandlers } from '../shared/hook-groups.ts';
import { listProjectFolders } from '../shared/project-folders.ts';
import type { Settings } from './dispatch-settings.ts';
import { readUserServerNames } from './mcp-config.ts';
import { trustHash, trustKey } from './trust-hash.ts';

// The features to turn off. Each brings tools or servers that run outside the sandbox.
const features = ['apps', 'plugins', 'browser_use', 'computer_use', 'image_generation', 'skill_mcp_dependency_install'];

/** The settings of a read-only run besides its sandbox: nothing from the project, no web and no MCP server. */
export function confineToReading({ directory, configDirectory = '' }: AgentRun): Settings {
  const folders = [...listProjectFolders(directory), findWorktree(directory)?.mainRoot ?? directory];
  return {
    projects: Object.fromEntries(folders.map((folder) => [folder, { trust_level: 'untrusted' }])),
    mcp_servers: Object.fromEntries(readUserServerNames(configDirectory).map((name) => [name, { enabled: false }])),
    project_doc_max_bytes: 0,
    web_search: 'disabled',
    ...Object.fromEntries(features.map((name) => [`features.${name}`, false])),
  };
}

/** Our entries as settings, and the hashes that make Codex trust those alone. */
export function planGuards({ addGuards }: AgentRun): { settings: Settings; trusted: [key: string, hash: string][] } {
  // The name that Codex gives its command line as a source of hooks.
  const path = '/<session-flags>/config.toml';
  const entries = parseHandlers(path, addGuards());
  return {
    settings: Object.fromEntries(entries.map(({ native, handler }) => [`hooks.${native}`, [{ hooks: [handler] }]])),
    trusted: entries.map((entry) => [trustKey(path, entry), trustHash(entry)]),
  };
}
