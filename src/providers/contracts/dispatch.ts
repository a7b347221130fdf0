export type Environment = Record<string, string>;

/** Gives the text of the provider's user-level hooks file, new or from `settings`, with entries for all our guards. */
export type AddGuards = (settings?: string) => string;

export interface JsonSchema {
  type: string | string[];
  enum?: readonly string[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean;
}

export interface Usage {
  /** All that the model read, the cached tokens included. */
  inputTokens: number;
  cachedTokens: number;
  /** Its reasoning included. */
  outputTokens: number;
  /** The agent's own estimate. */
  costUsd?: number;
}

/** One headless run, in no provider's terms. Paths are absolute. */
export interface AgentRun {
  prompt: string;
  directory: string;
  model?: string;
  /** Spend little on reasoning. */
  lowEffort: boolean;
  /** The id of a conversation to continue. */
  resume?: string;
  readOnly: boolean;
  /** The agent's configuration asks to skip its permission checks. Never true for a read-only run. */
  bypassPermissions: boolean;
  /** It runs in a container, which confines it in place of its own sandbox. */
  contained: boolean;
  /** Where it may write besides `directory`, or instead of it when read-only. */
  roots: readonly string[];
  /** The job's own temporary directory. */
  scratch: string;
  /** The variables that it starts with, before its command's own. */
  inherited: Environment;
  /** Where its final answer is wanted, if it has a flag for that. */
  answerFile?: string;
  /** The shape of that answer, for an agent that can be held to one. */
  answerSchema?: JsonSchema;
  /** The provider's config directory, as a path on the host. */
  configDirectory?: string;
  addGuards: AddGuards;
}

export interface AgentCommand {
  args: string[];
  input?: string;
  env?: Environment;
  /** Texts to write in `scratch` first, by absolute path. */
  files?: Record<string, string>;
  /** A file in `scratch` to which it writes one last event. */
  eventFile?: string;
  warnings?: string[];
}

/** What one line of an agent's output says. */
export interface AgentReport {
  sessionId?: string;
  /** What the model said. The last is its answer. */
  message?: string;
  /** It has answered in words, and is asked again for the schema's shape. Only a structured message replaces that answer. */
  isAskedAgain?: boolean;
  isStructured?: boolean;
  /** What it has spent since its last report, which is the sum of these. */
  usage?: Partial<Usage>[];
  /** `usage` covers the whole run so far. */
  isTotal?: boolean;
  /** A piece of a message, from an agent that prints it as it comes. The next step ends that message. */
  fragment?: string;
  /** What it did, such as `$ npm test`, a line each. */
  steps?: string[];
  /** The run has failed, whatever its exit code. */
  error?: string;
  /** Its login was refused, and it goes on trying. This says what the person should do. */
  refusedLogin?: string;
}

/** Where a provider keeps its login, settings and history. */
export interface ConfigDirectory {
  /** Relative to the home directory. */
  name: string;
  /** The variable that moves it. */
  variable?: string;
  /** The variable names a home directory, in which `name` is found. */
  variableNamesHome?: boolean;
  /** Without this, a job's home links to the real directory, whole. */
  isolation?: Isolation;
  /** Replaces `isolation` for a read-only run, in a container too. */
  readOnlyIsolation?: Isolation;
  /** Variables that keep the login in reach when `variable`, with this value, is pointed at a job's directory. */
  keepLogin?(value: string, env: Environment): Environment;
}

/** How a job's own copy of a config directory is made from links to the real one's entries. */
export interface Isolation {
  /** Entries that carry the caller's instructions, or that `renderFiles` replaces. */
  leftOut: readonly string[];
  /** Made in the real directory if missing, so that what the agent puts there outlives the job. */
  durableDirectories: readonly string[];
  /** Copied back if the agent replaced the link with a file, as it may on refreshing a login. */
  durableFiles: readonly string[];
  /** Files by name, to stand in for some that were left out. */
  renderFiles(place: IsolatedPlace): Record<string, string>;
}

export interface IsolatedPlace {
  /** The real one. */
  configDirectory: string;
  realHome: string;
  directory: string;
  addGuards: AddGuards;
}

/** How to run an agent headless. Only `dispatch` and the `agent` action load it. */
export interface ProviderDispatch {
  program: string;
  configDirectory?: ConfigDirectory;
  /** The variables that hold its API key. They go into a container without `--env-forward`. */
  apiKeyVariables: readonly string[];
  /** It reads no prompt from stdin, so the prompt must be under 128 KiB. */
  takesPromptAsArgument?: boolean;
  /** It writes `answerFile` itself. Otherwise we do. */
  writesAnswerFile: boolean;
  /** A read-only run can still write in its roots. Otherwise its answer stands in for a result file. */
  writesWhenReadOnly: boolean;
  /** The project's instruction files that even a read-only run loads, and whether an `@path` in one loads another. */
  forcedInstructions?: { names: readonly string[]; hasImports: boolean };
  buildCommand(run: AgentRun): AgentCommand;
  /** Takes one line of stdout, parsed. Without this, stdout is plain text, and all of it is the answer. */
  readEvent?(event: unknown): AgentReport;
}
