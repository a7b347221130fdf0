import type { Workspace } from '../../git/workspace.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import type { Checkup, Diagnosis } from './diagnosis.ts';

/** `project` is committed, `local` is one person's in one repository, `user` applies everywhere. */
export type Scope = 'project' | 'local' | 'user';

export interface Subscription {
  native: string;
  /** Native tool names, where `*` is a wildcard. Undefined for all tools, and on events that have none. */
  tools?: string[];
  /** On a stop: a second entry waits in the background, to wake the session with a hook's result. */
  wakes?: true;
}

export interface SetupRequest {
  scope: Scope;
  /** Undefined for the user scope. */
  workspace: Workspace | undefined;
  /** Empty to uninstall. */
  subscriptions: Subscription[];
  /** For the local scope: what the committed file beside it has, and so which of the subscriptions are copies. */
  committed?: Subscription[];
  /** Whether our own MCP server belongs in this scope. */
  mcp: boolean;
  trust: boolean;
}

/** How a provider's settings are written. No hook call loads it. */
export interface ProviderSetup {
  /** Where it keeps sessions and logins, if that is not the provider's `hookSettings.home`. */
  dataDirectory?(): string;
  /**
   * Globs for what a session or a login leaves there. The folder and its settings show nothing: `--version`,
   * other tools' installers and our own `install` make those.
   */
  useSigns: readonly string[];
  /** Paths in a worktree that show `init` that its people use the provider. */
  projectSigns: readonly string[];
  /** The committed file, relative to the worktree root. Without one, all that a repository needs goes in the user's. */
  projectFile?: string;
  /**
   * One person's file, relative to the worktree root. The provider reads the main checkout's from any directory of any
   * worktree. Without one, what only this person needs goes in the user's file.
   */
  localFile?: string;
  /** It reads the committed file only when it starts in the worktree root. */
  missesSubdirectories?: boolean;
  /** Subscribe to every common event and every tool, so that the entries never depend on the config. */
  fixedEntries: boolean;
  /** Plans the edits that make the settings hold these entries of ours and no others. Returns notes for the person. */
  configure(request: SetupRequest, files: PlannedFiles): string[];
  /** The reasons, particular to this agent, why wired hooks might still not fire. */
  diagnose?(checkup: Checkup): Diagnosis[];
  /** Plans the edit that adds our MCP server, or takes it out. Returns notes for the person. */
  registerMcpServer(request: SetupRequest, files: PlannedFiles): string[];
}
