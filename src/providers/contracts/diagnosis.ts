import type { Workspace } from '../../git/workspace.ts';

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
  /** `install --user` has been run for this agent. */
  hasUserEntries: boolean;
}
