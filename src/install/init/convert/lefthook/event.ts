// Walks the groups and jobs of one git event in a lefthook config.
import { isGitEvent } from '../../../../protocol/event-names.ts';
import type { Project } from '../../detect/project.ts';
import { type ConvertedHook, describeReason, isRecord } from '../shared/conversion.ts';
import { arrange, type Group } from '../shared/order.ts';
import { type JobContext, listJobs, type Mapping } from './config.ts';
import { convertJob } from './job.ts';

const groupKeys = ['jobs', 'parallel', 'piped'];
const eventKeys = [...groupKeys, ...'commands scripts follow files exclude exclude_tags skip only'.split(' ')];
const jobKeys =
  `name run script runner args group glob exclude files file_types root env timeout skip only tags priority
  stage_fixed interactive use_stdin fail_text`.split(/\s+/);

/** Throws the reason when the event's jobs would not do the same here. */
export function convertEvent(project: Project, config: Mapping, event: string): ConvertedHook[] {
  const section = config[event];
  if (!isRecord(section)) return [];
  if (!isGitEvent(event)) throw new Error('it is not a client-side git hook');
  assertKnownKeys(section, eventKeys);
  return arrange(convertGroup({ project, config, event, id: `lefthook ${event}`, levels: [section] }, section));
}

function convertGroup(outer: JobContext, group: Mapping): Group {
  if (group.parallel && group.piped) throw new Error('it is both "parallel" and "piped"');
  const steps = listJobs(group).map(({ key, job }) => {
    const context = { ...outer, id: `${outer.id} ${key}`, levels: [...outer.levels, job] };
    try {
      assertKnownKeys(job, jobKeys);
      if (!isRecord(job.group)) return convertJob(context, job);
      assertKnownKeys(job.group, groupKeys);
      return convertGroup(context, job.group);
    } catch (error) {
      throw new Error(`${job.name ?? job.run ?? job.script ?? 'a group'}: ${describeReason(error)}`);
    }
  });
  return { mode: group.parallel ? 'parallel' : group.piped ? 'piped' : 'sequential', steps };
}

function assertKnownKeys(section: Mapping, known: readonly string[]): void {
  const unknown = Object.keys(section).find((key) => section[key] && !known.includes(key));
  if (unknown) throw new Error(`"${unknown}" has no equivalent`);
}
