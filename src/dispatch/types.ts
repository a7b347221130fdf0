import type { AgentTable, DispatchOptions } from '../config/agents.ts';
import type { Environment } from '../providers/contracts/dispatch.ts';

export interface DispatchRequest extends DispatchOptions {
  agent: string;
  prompt: string;
  /** Paragraphs that follow the prompt, and are no part of it in listings. */
  briefing?: string[];
  /** It is a review, so an agent that has structured output is held to the schema of findings. */
  isReview?: boolean;
  /** Where the agent runs. It is absolute, like `contextFiles`. `outputFile` and `resultFile` are relative to it. */
  directory: string;
  /** The configured agents, and the directory that their relative commands start from. */
  agents: AgentTable;
  configRoot: string;
  /** The name of a guard that keeps this file from agents. */
  findReadGuard(path: string): string | undefined;
  /** The caller's environment. */
  inherited: NodeJS.ProcessEnv;
  /** Create nothing, not even the file that shows a directory to be writable. */
  dryRun?: boolean;
}

/** All that a launch needs, as plain data. `env` holds secrets, so a plan is never stored or printed whole. */
export interface LaunchPlan {
  agent: string;
  /** The provider whose events the agent prints. A custom agent prints text. */
  provider?: string;
  /** The agent's own command, without the container around it. */
  program: string;
  args: string[];
  input: string;
  /** What the command needs written first, by absolute path. */
  files?: Record<string, string>;
  /** Where it writes one last event. */
  eventFile?: string;
  isReview?: boolean;
  directory: string;
  /** The agent's environment. For a dispatch in a container, only what goes into it. */
  env: Environment;
  prompt: string;
  resolvedPrompt: string;
  readOnly: boolean;
  depth: number;
  /** The job of the agent that asks for this one. */
  parent?: string;
  /** The name that related jobs share. By default, the job's own id. */
  group?: string;
  /** Writable roots, as real paths. */
  roots: string[];
  /** The job's TMPDIR, where results are staged too. */
  scratch: string;
  /** The agent's own directory of settings and history, which must exist. */
  configDirectory?: string;
  home?: HomePlan;
  buildCache?: BuildCache;
  container?: ContainerPlan;
  deliveries: Delivery[];
  /** Where the agent writes its final answer, if it does so itself. */
  answerFile?: string;
  warnings: string[];
}

export interface HomePlan {
  path: string;
  /** The home that its links lead to, as the agent sees it. */
  real: string;
  /** For a dispatch in a container: `path` holds only `rebuilt`, and the agent keeps the container's home. */
  isContained?: boolean;
  /** Providers' directories that are rebuilt entry by entry, each from `source` into `path`. */
  rebuilt: { provider: string; source: string; path: string; isReadOnly: boolean }[];
  /** The variables that point the providers at the rebuilt directories. */
  env: Environment;
}

export interface BuildCache {
  path: string;
  /** The cache that a new one is cloned from. */
  seed?: string;
}

export interface ContainerPlan {
  runtime: string;
  image: string;
  /** The long-lived container to run in. Without one, the job gets its own. */
  sharedName?: string;
  mounts: { source: string; target: string; readOnly: boolean }[];
}

/** A file that the caller asked for, and how it gets to its place. */
export interface Delivery {
  option: 'output' | 'result file';
  requested: string;
  /** The real path of its directory, before the agent ran. */
  parent: string;
  /** Where it is written first. `requested` itself, where the agent can write there. */
  written: string;
  /** The agent cannot write it, so its final answer is put there. */
  fromAnswer: boolean;
}
