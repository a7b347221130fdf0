/** A server as its provider describes it, secrets included. It has a URL or a command, where those are known. */
export interface McpServer {
  name: string;
  plugin?: string;
  url?: string;
  /** The program and its arguments, or one line where the provider has already joined them. */
  command?: string[] | string;
}

export type LaunchFlag = [name: string, value?: string];

/** How an agent was started. It is JSON, for a worker's header, and may hold secrets: never store or log it. */
export interface Launch {
  directory: string;
  /** Undefined when the agent's process was not found. */
  executable?: string;
  /** The flags that bear on MCP servers, in order. */
  flags: LaunchFlag[];
}

/** `unreplayable` when the agent's servers cannot be told from outside it. */
export type LaunchContext = Launch | 'unreplayable';

/** A command that makes the provider list its servers. It runs in the launch's directory. */
export interface McpProbe {
  program: string;
  args: string[];
  /** Undoes what the agent changes in a hook's environment from one event or session to the next. */
  env?: NodeJS.ProcessEnv;
  /** The files that the arguments name, whose contents bear on the answer. */
  files: string[];
  /** Returns the enabled servers. Throws on output that is not a listing. */
  parse(output: string): McpServer[];
}

/** Where the servers of one launch can be learnt, best first. */
export interface McpSources {
  /** Servers that the launch's own flags define. Of two with one name, the later counts. */
  given?: McpServer[];
  probe?: McpProbe;
  /**
   * Reads the servers from the provider's files, for when no probe has answered. Absent where the launch overrides
   * those files.
   */
  readConfigured?(): McpServer[];
}

/** How to learn an agent's MCP servers, for a provider whose payloads do not say where a call goes. */
export interface McpDiscovery {
  /** Reads how the agent was started. It works only in a process that the agent started, not in a worker. */
  readLaunch(): LaunchContext;
  findSources(launch: Launch): McpSources;
  /** What the native names of this server's tools begin with. */
  toolPrefix(server: string): string;
}
