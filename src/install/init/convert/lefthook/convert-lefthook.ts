import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gitEvents } from '../../../../protocol/event-names.ts';
import { readFileIfPresent } from '../../../../system/files.ts';
import { findTheirDirectory } from '../../../git/hooks-path.ts';
import { dependsOn, type Project } from '../../detect/project.ts';
import { type DraftSettings, settingsOf } from '../../draft/draft.ts';
import { type Conversion, type ConvertedHook, carryOver, isRecord } from '../shared/conversion.ts';
import {
  findLefthookFiles,
  type LefthookFile,
  listJobs,
  mergeConfigs,
  readLefthookFile,
  renderLefthookFile,
} from './config.ts';
import { convertEvent } from './event.ts';

// Keys that stop the whole conversion, since each can change any job from somewhere that is not read here.
const sweepingKeys = ['extends', 'remotes'];

/** Converts each git event whole or not at all. Split between two tools, its jobs would lose their order. */
export function convertLefthook(project: Project): Conversion | undefined {
  const sources = findLefthookFiles(project);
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
  const [shared = {}, local = {}] = files.map((file) => file?.data);
  // An event with nothing under it, as when its lines are commented out, changes nothing.
  const merged = mergeConfigs(shared, Object.fromEntries(Object.entries(local).filter(([, value]) => value !== null)));
  const hasJobs = (section: unknown): boolean => isRecord(section) && listJobs(section).length > 0;
  const events = Object.keys(merged).filter((key) => hasJobs(shared[key]) || hasJobs(merged[key]));
  const moved = events.filter((event) =>
    carryOver(conversion, `${event in shared ? source : sources[1]}: ${event}`, () =>
      addLocalChanges(convertEvent(project, shared, event), convertEvent(project, merged, event)),
    ),
  );
  if (events.length === 0 && !merged.ai) {
    project.notes.push(`${source} has no jobs to convert.`);
    return undefined;
  }
  if (merged.ai) conversion.leftovers.push({ source, reason: '"ai" has no equivalent' });
  if (moved.length === 0) return conversion;
  removeEvents(
    project,
    files.filter((file) => file !== undefined),
    moved,
    conversion.leftovers.length === 0,
  );
  removeGitHooks(
    project,
    gitEvents.filter((event) => moved.includes(event) || !events.includes(event)),
  );
  return conversion;
}

/** Gives each shared hook the keys in which lefthook-local makes it differ, and adds that file's own hooks. */
function addLocalChanges(shared: readonly ConvertedHook[], merged: readonly ConvertedHook[]): ConvertedHook[] {
  if (shared.some(({ id }) => !merged.some((hook) => hook.id === id)))
    throw new Error('the local file takes jobs away, or changes how one calls lint-staged');
  return merged.map((hook) => {
    const base = shared.find(({ id }) => id === hook.id);
    if (!base) return { ...hook, local: hook, isLocalOnly: true };
    const [before, after] = [settingsOf(base), settingsOf(hook)];
    const changes = Object.keys({ ...before, ...after })
      .filter((key) => !isDeepStrictEqual(before[key], after[key]))
      .flatMap((key) => {
        if (key in after) return [[key, hook[key as keyof DraftSettings]]];
        if (key === 'stage') return after.fix ? [[key, true]] : [];
        if (key === 'skip' || before[key] === true) return [[key, false]];
        throw new Error(`the local file takes away the "${key}" of ${hook.name}, which ours cannot`);
      });
    return changes.length > 0 ? { ...base, local: Object.fromEntries(changes) } : base;
  });
}

function removeEvents(
  project: Project,
  files: readonly LefthookFile[],
  events: readonly string[],
  isAll: boolean,
): void {
  // Without a config, the postinstall script of lefthook's npm package writes a new one.
  const needsStub = [...project.manifests.values()].some((manifest) => dependsOn(manifest, 'lefthook'));
  for (const [index, { source, data }] of files.entries()) {
    const rest = Object.entries(data).filter(([key]) => !isAll && !events.includes(key));
    // Set `no_auto_install`, or after a change to its config lefthook would write its hooks over our shims.
    if (index === 0 && (!isAll || needsStub)) rest.push(['no_auto_install', true]);
    const text = rest.length > 0 ? renderLefthookFile({ source, data: Object.fromEntries(rest) }) : undefined;
    project.edits.edit(project.path(source), () => text);
  }
}

/** Removes lefthook's own git hooks. Behind our shim, they are named `<hook>.lefthook`. */
function removeGitHooks(project: Project, events: readonly string[]): void {
  if (!project.workspace.gitDirectory) return;
  const directory = findTheirDirectory(project.workspace);
  // A hooks directory outside the clone serves other repositories too.
  if (!directory.startsWith(`${project.workspace.commonDirectory}/`)) return;
  for (const path of events.flatMap((event) => [join(directory, event), join(directory, `${event}.lefthook`)]))
    if (readFileIfPresent(path)?.includes('call_lefthook')) project.edits.edit(path, () => undefined);
}
