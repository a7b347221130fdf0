/** An entry under `agents`: a custom agent, or changes to a built-in one. */
export interface AgentSettings {
  command?: string;
  fixedArgs?: string[];
  model?: string;
  budgetModel?: string;
  bypassPermissions?: boolean;
  promptMode?: 'arg' | 'flag' | 'stdin';
  promptFlag?: string;
  dirFlag?: string;
  modelFlag?: string;
  outputFlag?: string;
}

export type AgentTable = Record<string, AgentSettings>;

/** What `dispatch` and a hook's `agent` action both take. */
export interface DispatchOptions {
  model?: string;
  budget?: boolean;
  contextFiles?: string[];
  resumeId?: string;
  readOnly?: boolean;
  outputFile?: string;
  resultFile?: string;
  env?: Record<string, string>;
  envForward?: string[];
  group?: string;
  sandbox?: boolean;
  container?: string;
}

/** The keys of a stored hook that mean something only beside `agent`. */
export const dispatchActionKeys = [
  ...(['prompt', 'model', 'budget', 'contextFiles', 'resumeId', 'readOnly'] as const),
  ...(['outputFile', 'resultFile', 'envForward', 'group', 'sandbox', 'container'] as const),
];

/** The variables that we set for every dispatched agent, which `env` and `envForward` therefore cannot. */
export const reservedVariables = [
  ...['HOME', 'TMPDIR', 'GIT_CEILING_DIRECTORIES', 'AGENTHOOKS_HOME', 'AGENTHOOKS_REAL_HOME', 'AGENTHOOKS_JOB_ID'],
  ...['AGENTHOOKS_DEPTH', 'AGENTHOOKS_GROUP', 'AGENTHOOKS_AGENT_LOG', 'AGENTHOOKS_DISPATCH'],
];

/** Whether an entry says how to pass arguments. That makes it a custom agent, even under a built-in name. */
export function describesArguments(settings: AgentSettings): boolean {
  const { promptMode, promptFlag, dirFlag, modelFlag, outputFlag } = settings;
  return (promptMode ?? promptFlag ?? dirFlag ?? modelFlag ?? outputFlag) !== undefined;
}
