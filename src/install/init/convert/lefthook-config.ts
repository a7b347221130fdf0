import { extname } from 'node:path';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { Project } from '../detect/project.ts';
import { isRecord } from './conversion.ts';

export type Mapping = Record<string, unknown>;

export interface LefthookFile {
  source: string;
  data: Mapping;
}

/** An entry of `commands`, `scripts` or `jobs`, in the shape of a job. */
export interface LefthookJob {
  /** The same for the entry in the local file that overrides it. */
  id: string;
  event: string;
  name: string;
  settings: Mapping;
  /** Takes it out of its file's data. */
  remove(): void;
}

export const jobSections = ['jobs', 'scripts', 'commands'];

export function findLefthookFile(project: Project, suffix: '' | '-local'): string | undefined {
  return ['.yml', '.yaml', '.toml', '.json', '.jsonc']
    .flatMap((extension) => ['', '.', '.config/'].map((prefix) => `${prefix}lefthook${suffix}${extension}`))
    .find((source) => project.has(source));
}

export function readLefthookFile(project: Project, source: string): LefthookFile {
  const text = project.read(source);
  const data = source.endsWith('.toml') ? toml.parse(text) : yaml.parse(text, { merge: true, logLevel: 'error' });
  if (data !== null && !isRecord(data)) throw new Error(`${source} does not map hooks to jobs`);
  // Copy it through JSON, so that what YAML's aliases share can be removed from one place at a time.
  return { source, data: JSON.parse(JSON.stringify(data ?? {})) };
}

export function renderLefthookFile({ source, data }: LefthookFile): string {
  if (extname(source).startsWith('.json')) return `${JSON.stringify(data, null, 2)}\n`;
  const text = source.endsWith('.toml') ? toml.stringify(data) : yaml.stringify(data, { lineWidth: 0 });
  return `# The hooks that agenthooks could take over are in agenthooks.yaml.\n${text}`;
}

/** A file's jobs, in the order in which lefthook runs them. */
export function listLefthookJobs({ source, data }: LefthookFile): LefthookJob[] {
  return Object.entries(data).flatMap(([event, hook]) => {
    if (!isRecord(hook)) return [];
    const list: unknown[] = Array.isArray(hook.jobs) ? hook.jobs : [];
    const jobs = list.filter(isRecord).map((settings, index) => ({
      id: `${event} jobs ${settings.name ?? `${source} ${index}`}`,
      event,
      name: String(settings.name ?? ''),
      settings,
      remove: () => void list.splice(list.indexOf(settings), 1),
    }));
    return [...jobs, ...listNamed(event, hook, 'scripts'), ...listNamed(event, hook, 'commands')];
  });
}

function listNamed(event: string, hook: Mapping, kind: 'scripts' | 'commands'): LefthookJob[] {
  const section = hook[kind];
  if (!isRecord(section)) return [];
  const rank = ({ settings }: LefthookJob): number => Number(settings.priority) || Number.MAX_SAFE_INTEGER;
  return Object.entries(section)
    .map(([name, settings]) => ({
      id: `${event} ${kind} ${name}`,
      event,
      name,
      settings: { ...(isRecord(settings) && settings), ...(kind === 'scripts' && { script: name }) },
      remove: () => void delete section[name],
    }))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, 'en', { numeric: true }));
}
