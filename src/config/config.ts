import type { AgentTable, DispatchOptions } from './agents.ts';

/** The three files that make up a config. `local` merges over `repository`; `user` stands apart. */
export const layerNames = ['repository', 'local', 'user'] as const;
export type LayerName = (typeof layerNames)[number];

export interface Globs {
  patterns: string[];
  /** A regular expression for all the patterns, compiled at approval so that no event pays for it. */
  source: string;
  /** The same for the patterns that start with `~/`, if there are any. */
  homeSource?: string;
}

/** A hook as one file gives it. In the local file it may be only a few keys. Approvals store this shape. */
export interface HookSettings extends DispatchOptions {
  on?: string[];
  files?: Globs;
  exclude?: Globs;
  types?: string[];
  command?: string[];
  except?: string[];
  tool?: string[];
  match?: string[];
  branch?: Globs;
  by?: 'agent' | 'person';
  if?: string;
  after?: string[];
  waitFor?: string[];
  interactive?: boolean;
  verbose?: boolean;
  run?: string;
  deny?: string;
  ask?: string;
  context?: string;
  module?: string;
  agent?: string;
  prompt?: string;
  /** The name of a built-in guard. Only the table of built-ins gives this action. */
  guard?: string;
  /** The name of a built-in check of files, likewise. */
  check?: string;
  /** The built-in tool whose command `run` is. Only the table of built-ins gives this key. */
  builtinTool?: string;
  /** A built-in hook's own options. */
  with?: Record<string, unknown>;
  output?: 'text' | 'json';
  fix?: boolean;
  stage?: boolean;
  cache?: boolean;
  inPlace?: boolean;
  dir?: Globs;
  env?: Record<string, string>;
  /** In milliseconds. */
  timeout?: number;
  async?: boolean;
  relay?: 'failure' | 'always' | 'never';
  resume?: boolean;
  severity?: 'low' | 'medium' | 'high' | 'critical';
  maxRuns?: number;
  onError?: 'allow' | 'block';
  skip?: boolean;
  /** What the file gives as a list under `skip`. */
  skipIn?: SkipCondition[];
}

export const skipConditions = ['merge', 'rebase', 'ci'] as const;
export type SkipCondition = (typeof skipConditions)[number];

/** A file that `extends` brought in, directly or through another. */
export interface Base {
  /** As it is written. */
  name: string;
  /** The index of the base that names it. Absent when the config file does. */
  parent?: number;
  hash: string;
}

export interface Layer {
  /** The files that are merged into this layer, in the order in which they were read. */
  bases?: Base[];
  /** The built-in hooks, each with the events that it had when the file was approved. */
  use?: Record<string, string[]>;
  providers?: string[];
  mcp?: boolean;
  concurrency?: number;
  hooks?: Record<string, HookSettings>;
  agents?: AgentTable;
  /** Only in an approval: the `install` that saved it wired the tool events that tell who changed a file. */
  recordsCalls?: boolean;
}

export type Layers = Partial<Record<LayerName, Layer>>;

export interface ConfiguredHook extends HookSettings {
  name: string;
  /** `local` also for a repository hook that the local file changes. */
  layer: LayerName;
  on: string[];
  /** By `hookKey`, every hook that `after` and `waitFor` put before it, directly or through others. */
  predecessors?: Record<string, 'must-pass' | 'must-end'>;
}

export interface Config {
  hooks: ConfiguredHook[];
  layers: Layers;
}

export const actionKeys = ['run', 'deny', 'ask', 'context', 'module', 'agent', 'guard', 'check'] as const;
export type ActionKey = (typeof actionKeys)[number];

export function actionsOf(settings: HookSettings): ActionKey[] {
  return actionKeys.filter((key) => settings[key] !== undefined);
}

/** Whether on `pre-push` a hook is run on the files of the pushed commit. */
export function judgesPushedCommit({ run, module, check, inPlace }: HookSettings): boolean {
  return (run ?? module ?? check) !== undefined && !inPlace;
}

/** How many background jobs run at once. That depends on the machine, so the user's own value wins. */
export function readConcurrency({ layers: { user, local, repository } }: Config): number {
  return user?.concurrency ?? local?.concurrency ?? repository?.concurrency ?? 4;
}

const filterKeys = ['tool', 'command', 'except', 'files', 'exclude', 'types', 'dir', 'match'] as const;
export type FilterKey = (typeof filterKeys)[number];

/** The filters that a hook has, in the order in which the engine applies them. */
export function filtersOf(settings: HookSettings): FilterKey[] {
  return filterKeys.filter((key) => settings[key] !== undefined);
}

export function listPatterns(settings: HookSettings, key: FilterKey | 'branch'): string[] {
  const value = settings[key] ?? [];
  return Array.isArray(value) ? value : value.patterns;
}

/** A key that tells a user hook from a repository hook of the same name, since both run. */
export function hookKey(hook: Pick<ConfiguredHook, 'name' | 'layer'>): string {
  return `${hook.layer === 'user' ? 'user' : 'repository'}:${hook.name}`;
}
