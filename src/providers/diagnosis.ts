import type { Workspace } from '../git/workspace.ts';

/** One reason why a hook might not fire. */
export interface Diagnosis {
  /** Hooks do not run because of it. Otherwise it is a warning. */
  isBroken: boolean;
  /** It is about the agent trusting the folder or our entries. */
  isTrust?: boolean;
  problem: string;
  /** The command that fixes it or, where none can, what to do. */
  fix: string;
}

export interface Checkup {
  workspace: Workspace;
  /** Where the person stands, which is where they would start the agent. */
  cwd: string;
  /** `install --user` has been run for this agent. */
  hasUserEntries: boolean;
}

/** For agents that read project settings only from the directory they start in. */
export function checkSubdirectory({ workspace, cwd, hasUserEntries }: Checkup): Diagnosis[] {
  if (cwd === workspace.root || hasUserEntries) return [];
  const problem = "Started in this subdirectory, it would not read the repository's settings.";
  return [{ isBroken: false, problem, fix: 'agenthooks install --user' }];
}
