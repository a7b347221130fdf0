import { stringify } from 'yaml';
import { builtins } from '../../../builtins/table.ts';
import { compileFileGlobs } from '../../../config/compile-globs.ts';
import { configNames } from '../../../config/config-files.ts';
import { parseLayer } from '../../../config/parse-layer.ts';
import { providers } from '../../../providers/table.ts';
import { describeError } from '../../../system/errors.ts';

/** A hook's keys as a person would write them. */
export interface DraftSettings {
  on?: string[];
  dir?: string[];
  files?: string[];
  exclude?: string[];
  types?: string[];
  branch?: string[];
  if?: string;
  after?: string[];
  waitFor?: string[];
  run?: string;
  fix?: boolean;
  stage?: boolean;
  inPlace?: boolean;
  interactive?: boolean;
  verbose?: boolean;
  env?: Record<string, string>;
  timeout?: string;
  skip?: boolean | string[];
}

export interface DraftHook extends DraftSettings {
  /** The preferred name. A number is added where two hooks want the same. */
  name: string;
  /** It is the built-in hook of that name, and its keys are changes to that one. */
  isBuiltin?: boolean;
  comment?: string;
  /** A program that is not installed. The hook is written commented out. */
  missing?: string;
}

/** In the order in which they are written. */
const settingKeys = [
  ...(['on', 'dir', 'files', 'exclude', 'types', 'branch', 'skip', 'if', 'after', 'waitFor'] as const),
  ...(['run', 'fix', 'stage', 'inPlace', 'interactive', 'verbose', 'env', 'timeout'] as const),
];

export function settingsOf(settings: DraftSettings) {
  const entries = settingKeys.map((key) => [key, settings[key]] as const);
  return Object.fromEntries(
    entries
      .filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== undefined))
      .map(([key, value]) => [key, Array.isArray(value) && value.length === 1 ? value[0] : value]),
  );
}

/** Throws what `install` would say about this hook. */
export function assertValid(settings: DraftSettings): void {
  const text = stringify({ hooks: { hook: settingsOf(settings) } });
  try {
    parseLayer({ path: 'hook', text, hash: '' }, providers, builtins);
  } catch (error) {
    throw new Error(describeError(error).replace(/^.*?hooks\.hook\.?:? ?(.*?)\.?(\n.*)?$/s, '$1'));
  }
}

export function nameUniquely<Hook extends DraftHook>(hooks: readonly Hook[], reserved: readonly string[]): Hook[] {
  const taken = new Set(reserved);
  return hooks.map((hook) => {
    const wish = hook.name
      .replace(/[^\p{L}\p{N}.]+/gu, '-')
      .replace(/^[-.]+|-+$/g, '')
      .replace(/^(?!\p{L})/u, 'hook-')
      .replace(/-$/, '');
    let name = wish;
    for (let count = 2; taken.has(name); count++) name = `${wish}-${count}`;
    taken.add(name);
    return { ...hook, name };
  });
}

/** Excludes agenthooks.yaml from a formatter. Restyled in its first commit, the config would no longer be approved. */
export function spareConfig<Hook extends DraftHook>(hook: Hook): Hook {
  const [configName] = configNames.repository;
  const { run = '', files = [], exclude = [], dir } = hook;
  const isCovered = files.length === 0 || new RegExp(compileFileGlobs(files).source).test(configName);
  const isAtRisk = isCovered && !dir?.length && run.includes('{files}') && /prettier|dprint|fmt|format/.test(run);
  return isAtRisk ? { ...hook, exclude: [...exclude, configName] } : hook;
}
