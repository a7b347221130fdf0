import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gitEvents } from '../../../protocol/event-names.ts';
import { readFileIfPresent } from '../../../system/files.ts';
import { findTheirDirectory } from '../../git/hooks-path.ts';
import { dependsOn, type Project } from '../detect/project.ts';
import type { DraftHook, DraftSettings } from '../draft/draft.ts';
import { type Conversion, carryOver, isRecord } from './conversion.ts';
import {
  findLefthookFile,
  jobSections,
  type LefthookFile,
  type LefthookJob,
  listLefthookJobs,
  type Mapping,
  readLefthookFile,
  renderLefthookFile,
} from './lefthook-config.ts';
import { convertJob } from './lefthook-job.ts';

// Keys that stop the whole conversion, since each can change any job from somewhere that is not read here.
const sweepingKeys = ['extends', 'remotes', 'rc'];

export function convertLefthook(project: Project): Conversion | undefined {
  const sources = [findLefthookFile(project, ''), findLefthookFile(project, '-local')];
  const source = sources.find(Boolean);
  if (!source) return undefined;
  const conversion: Conversion = { tool: 'lefthook', hooks: [], leftovers: [] };
  let files: (LefthookFile | undefined)[] = [];
  const isReadable = carryOver(conversion, source, () => {
    files = sources.map((each) => (each ? readLefthookFile(project, each) : undefined));
    const key = sweepingKeys.find((each) => files.some((file) => file?.data[each]));
    if (key) throw new Error(`"${key}" can change any job in it`);
    return [];
  });
  if (!isReadable) return conversion;
  const [shared, local] = files;
  const present = files.filter((file) => file !== undefined);
  const [sharedJobs = [], localJobs = []] = files.map((file) => (file ? listLefthookJobs(file) : []));
  for (const [id, jobs] of Map.groupBy([...sharedJobs, ...localJobs], ({ id }) => id)) {
    const [base, override] = [sharedJobs, localJobs].map((list) => list.find((job) => job.id === id));
    const { event, name, settings } = jobs[0] as LefthookJob;
    const label = `${(base ? shared : local)?.source}: ${event} ${name || settings.run || settings.script || 'group'}`;
    const convert = (data: Mapping[], job: Mapping): DraftHook[] => {
      const hook = Object.assign({}, ...data.map((each) => each[event]));
      return convertJob({ project, event, config: Object.assign({}, ...data), hook }, name, job);
    };
    const isCarried = carryOver(conversion, label, () => {
      if (jobs.length > Number(!!base) + Number(!!override)) throw new Error('two jobs have this name');
      const hooks = base && shared ? convert([shared.data], base.settings) : [];
      if (!local) return hooks;
      const data = present.map((file) => file.data);
      return addLocalChanges(hooks, convert(data, mergeSettings(base?.settings, override?.settings)));
    });
    if (isCarried) for (const job of jobs) job.remove();
  }
  if (present.some(({ data }) => data.ai)) conversion.leftovers.push({ source, reason: '"ai" has no equivalent' });
  if (conversion.hooks.length > 0) retire(project, present, conversion.leftovers.length === 0);
  return conversion;
}

function mergeSettings(base: Mapping = {}, override: Mapping = {}): Mapping {
  if (base.group && override.group) throw new Error('the local file changes its group');
  const run = typeof override.run === 'string' ? override.run.replaceAll('{cmd}', () => String(base.run)) : base.run;
  return { ...base, ...override, run, env: { ...(base.env as object), ...(override.env as object) } };
}

function addLocalChanges(shared: DraftHook[], merged: DraftHook[]): DraftHook[] {
  if (isDeepStrictEqual(shared, merged)) return shared;
  return merged.map((hook, index) => {
    const base = shared[index];
    if (!base) return { ...hook, local: hook, isLocalOnly: true };
    const changed = Object.entries(hook).filter(
      ([key, value]) => !isDeepStrictEqual(value, base[key as keyof DraftSettings]),
    );
    const local = Object.fromEntries(changed.map(([key, value]) => [key, value ?? false]));
    return changed.length > 0 ? { ...base, local } : base;
  });
}

/** Leaves lefthook with only what was not carried over. */
function retire(project: Project, files: readonly LefthookFile[], isComplete: boolean): void {
  const remaining = new Set(files.flatMap(listLefthookJobs).map(({ event }) => event));
  // Without a config, the postinstall script of lefthook's npm package writes a new one.
  const needsStub = [...project.manifests.values()].some((manifest) => dependsOn(manifest, 'lefthook'));
  for (const [index, { source, data }] of files.entries()) {
    for (const [key, hook] of Object.entries(data)) {
      if (!isRecord(hook)) continue;
      const sections = jobSections.filter((section) => section in hook);
      for (const section of sections) if (Object.keys(hook[section] ?? {}).length === 0) delete hook[section];
      if (sections.length > 0 && !remaining.has(key)) delete data[key];
    }
    // Set `no_auto_install`, or after a change to its config lefthook would write its hooks over our shims.
    const rest = { ...(!isComplete && data), ...(index === 0 && { no_auto_install: true }) };
    const isNeeded = Object.keys(rest).length > 0 && (!isComplete || needsStub);
    project.edits.edit(project.path(source), () => (isNeeded ? renderLefthookFile({ source, data: rest }) : undefined));
  }
  if (!project.workspace.gitDirectory) return;
  const directory = findTheirDirectory(project.workspace);
  const retired = gitEvents.filter((event) => !remaining.has(event)).map((event) => join(directory, event));
  // Remove lefthook's own hooks too. Behind our shim, they are named `<hook>.lefthook`.
  for (const path of retired.flatMap((hook) => [hook, `${hook}.lefthook`])) {
    // A hooks directory outside the clone serves other repositories too.
    const isOwn = path.startsWith(`${project.workspace.commonDirectory}/`);
    if (isOwn && readFileIfPresent(path)?.includes('call_lefthook')) project.edits.edit(path, () => undefined);
  }
}
