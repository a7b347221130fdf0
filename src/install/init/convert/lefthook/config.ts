import { extname } from 'node:path';
import { stripComments } from 'jsonc-parser';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { Project } from '../../detect/project.ts';
import { isRecord } from '../shared/conversion.ts';

export type Mapping = Record<string, unknown>;

export interface LefthookFile {
  source: string;
  data: Mapping;
}

export interface JobContext {
  project: Project;
  /** The file's top level. */
  config: Mapping;
  event: string;
  id: string;
  /** The event's section, the jobs that hold the groups around this one, and the job. It inherits from them all. */
  levels: Mapping[];
}

/** lefthook's config, and one person's own. */
export function findLefthookFiles(project: Project): [shared?: string, local?: string] {
  const find = (name: string): string | undefined =>
    ['.yml', '.yaml', '.toml', '.json', '.jsonc']
      .flatMap((extension) => ['', '.', '.config/'].map((prefix) => prefix + name + extension))
      .find((source) => project.has(source));
  return [find('lefthook'), find('lefthook-local')];
}

export function readLefthookFile(project: Project, source: string): LefthookFile {
  const data = parseByExtension(source, project.read(source));
  if (data !== null && !isRecord(data)) throw new Error(`${source} does not map hooks to jobs`);
  return { source, data: data ?? {} };
}

function parseByExtension(source: string, text: string): unknown {
  if (source.endsWith('.toml')) return toml.parse(text);
  // YAML reads JSON too, also with trailing commas.
  return yaml.parse(source.endsWith('.jsonc') ? stripComments(text) : text, { merge: true, logLevel: 'error' });
}

export function renderLefthookFile({ source, data }: LefthookFile): string {
  if (extname(source).startsWith('.json')) return `${JSON.stringify(data, null, 2)}\n`;
  const text = source.endsWith('.toml') ? toml.stringify(data) : yaml.stringify(data, { lineWidth: 0 });
  return `# The hooks that agenthooks could take over are in agenthooks.yaml.\n${text}`;
}

/** Merges the local file's data over the shared file's, as lefthook does. `{cmd}` stands for the shared command. */
export function mergeConfigs(base: Mapping, override: Mapping): Mapping {
  const merged = { ...base };
  for (const [key, value] of Object.entries(override)) {
    const old = base[key];
    if (isRecord(old) && isRecord(value)) merged[key] = mergeConfigs(old, value);
    else if (key === 'jobs') merged[key] = mergeJobs(listRecords(old), listRecords(value));
    else merged[key] = key === 'run' ? String(value).replaceAll('{cmd}', () => String(old)) : value;
  }
  return merged;
}

/** The `jobs`, `commands` and `scripts` of a git hook or a group, as jobs, in the order in which lefthook runs them. */
export function listJobs(parent: Mapping): { key: string; job: Mapping }[] {
  return [
    ...listRecords(parent.jobs).map((job, index) => ({ key: String(index), job })),
    ...listNamed(parent.commands).map((job) => ({ key: `command ${job.name}`, job })),
    ...listNamed(parent.scripts).map((job) => ({ key: `script ${job.name}`, job: { ...job, script: job.name } })),
  ];
}

function mergeJobs(base: readonly Mapping[], override: readonly Mapping[]): Mapping[] {
  const findNamesake = (jobs: readonly Mapping[], { name }: Mapping): Mapping | undefined =>
    jobs.find((job) => name && job.name === name);
  return [
    ...base.map((job) => mergeConfigs(job, findNamesake(override, job) ?? {})),
    ...override.filter((job) => !findNamesake(base, job)),
  ];
}

/** Sorts by `priority`, then by the number that a name starts with, then by the name's bytes. */
function listNamed(section: unknown): (Mapping & { name: string })[] {
  const last = Number.MAX_SAFE_INTEGER;
  const priority = (job: Mapping): number => Number(job.priority) || last;
  const number = (name: string): number => Number(/^\d+/.exec(name)?.[0] ?? last);
  return Object.entries(isRecord(section) ? section : {})
    .map(([name, job]) => ({ ...(isRecord(job) && job), name }))
    .sort((a, b) => priority(a) - priority(b) || number(a.name) - number(b.name) || (a.name < b.name ? -1 : 1));
}

function listRecords(value: unknown): Mapping[] {
  return [value].flat().filter(isRecord);
}
