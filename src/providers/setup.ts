import type { Workspace } from '../git/workspace.ts';
import type { PlannedFiles } from '../system/planned-files.ts';
import type { Checkup, Diagnosis } from './diagnosis.ts';

/** `project` is committed, `local` is one person's in one repository, `user` applies everywhere. */
export type Scope = 'project' | 'local' | 'user';

export interface Subscription {
  native: string;
  /** Native tool names, where `*` is a wildcard. Undefined for all tools, and on events that have none. */
  tools?: string[];
}

export interface SetupRequest {
  scope: Scope;
  /** Undefined for the user scope. */
  workspace: Workspace | undefined;
  /** Empty to uninstall. */
  subscriptions: Subscription[];
  /** Whether our own MCP server belongs in this scope. */
  mcp: boolean;
  trust: boolean;
}

/** How a provider's settings are written. No hook call loads it. */
export interface ProviderSetup {
  /** The provider's folder in the home directory. */
  homeDirectory(): string;
  /** Where it keeps sessions and logins, if that is elsewhere. */
  dataDirectory?(): string;
  /**
   * Globs for what a session or a login leaves there. The folder and its settings show nothing: `--version`,
   * other tools' installers and our own `install` make those.
   */
  useSigns: readonly string[];
  /** Paths in a worktree that show `init` that its people use the provider. By default, `.<name>`. */
  projectSigns?: readonly string[];
  /** Relative to the worktree root. Without one, what only this person needs goes in the user's file. */
  localFile?: string;
  /** It reads no hooks from a project, so all that a repository needs goes in the user's file. */
  hasUserHooksOnly?: boolean;
  /** Subscribe to every common event and every tool, so that the entries never depend on the config. */
  fixedEntries: boolean;
  /** Plans the edits that make the settings hold these entries of ours and no others. Returns notes for the person. */
  configure(request: SetupRequest, files: PlannedFiles): string[];
  /** The reasons, particular to this agent, why wired hooks might still not fire. */
  diagnose?(checkup: Checkup): Diagnosis[];
  /** Plans the edit that adds our MCP server, or takes it out. Returns notes for the person. */
  registerMcpServer?(request: SetupRequest, files: PlannedFiles): string[];
}
