import { join } from 'node:path';
import { findPlaceholders } from '../../../config/placeholders.ts';
import { isGitEvent } from '../../../protocol/event-names.ts';
import { quoteForShell, quoteIfNeeded } from '../../../system/text.ts';
import { escapeGlob, type Project } from '../detect/project.ts';
import { assertValid, type DraftHook } from '../draft/draft.ts';
import { nameCommand } from './commands.ts';
import { isRecord } from './conversion.ts';
import { jobSections, type Mapping } from './lefthook-config.ts';
import { callsLintStaged, convertLintStagedCall } from './lint-staged.ts';

export interface JobContext {
  project: Project;
  event: string;
  /** The file's top level. */
  config: Mapping;
  /** The keys of the git hook that holds the job. */
  hook: Mapping;
}

const hookKeys = [...jobSections, 'parallel', 'follow', 'exclude', 'exclude_tags', 'skip'];
const jobKeys = 'name run script runner args group glob exclude root env timeout skip stage_fixed'.split(' ');
// These keys need no equivalent: any hook can prompt and read git's stdin, the order is kept, and failures show output.
const needlessKeys = ['interactive', 'use_stdin', 'priority', 'tags', 'fail_text'];
const fileTemplates: Record<string, string> = { 'pre-commit': 'staged_files', 'pre-push': 'push_files' };

/** Converts one job or group. Throws the reason when it would not do the same here. */
export function convertJob(context: JobContext, name: string, job: Mapping): DraftHook[] {
  const { event, hook } = context;
  if (!isGitEvent(event)) throw new Error(`"${event}" is not a client-side git hook`);
  assertKnownKeys(hook, hookKeys);
  const isLeftOut = toList(hook.exclude_tags).some((tag) => tag === name || toList(job.tags).includes(tag));
  return convertNested(context, name, job, { exclude: hook.exclude, skip: hook.skip || isLeftOut });
}

/** Rewrites one of lefthook's globs as ours. In its own, `*` crosses directories, and a bare name is at the root. */
function translateGlob(glob: string, matcher?: unknown): string {
  const crossing = glob
    .replace(/(^|\/)\*\*(?=[^/])/g, '$1*')
    .replace(/(?<!\*\*)\/\*(?!\*)/g, '/**/*')
    .replace(/^\*(?!\*)(?=.*\/)/, '**/*');
  const translated = matcher === 'doublestar' ? glob : crossing;
  const isAnywhere = translated.includes('/') || (matcher !== 'doublestar' && translated.startsWith('*'));
  return isAnywhere ? translated : `/${translated}`;
}

function convertNested(context: JobContext, name: string, own: Mapping, outer: Mapping): DraftHook[] {
  assertKnownKeys(own, [...jobKeys, ...needlessKeys]);
  const job: Mapping = {
    ...own,
    root: own.root ?? outer.root,
    skip: own.skip || outer.skip,
    glob: [...toList(outer.glob), ...toList(own.glob)],
    exclude: [...toList(outer.exclude), ...toList(own.exclude)],
    env: { ...(outer.env as object), ...(own.env as object) },
  };
  if (!isRecord(own.group)) return convertSingle(context, name, job);
  assertKnownKeys(own.group, ['jobs', 'parallel']);
  const members = [own.group.jobs].flat().filter(isRecord);
  return members.flatMap((member) => convertNested(context, String(member.name ?? ''), member, job));
}

function convertSingle(context: JobContext, name: string, job: Mapping): DraftHook[] {
  const { project, event, config } = context;
  const command = expandTemplates(context, name, readCommand(context, job));
  const env = Object.entries(job.env as object).map(([key, value]) => [key, String(value)]);
  const [globs, excluded] = [toList(job.glob), toList(job.exclude)];
  const root = join(String(job.root ?? '.'), '.').replace(/\/$/, '');
  if (callsLintStaged(project, command)) {
    if (root === '.' && !job.skip && env.length + globs.length + excluded.length === 0)
      return convertLintStagedCall(project, event, command);
    throw new Error('it calls lint-staged with settings of its own');
  }
  if (env.some(([, value]) => value?.includes('$'))) throw new Error('its "env" refers to other variables');
  if (excluded.some((pattern) => /[\^$\\|(]/.test(pattern))) throw new Error('its "exclude" is a regular expression');
  // On other events lefthook has no files to filter, and runs the job whatever changed.
  const hasFiles = event in fileTemplates;
  const translate = (list: string[]): string[] => list.map((glob) => translateGlob(glob, config.glob_matcher));
  const hook: DraftHook = {
    name: name.replace(/\.\w{1,4}$/, '') || nameCommand(command),
    on: [event],
    ...(hasFiles && {
      dir: root === '.' ? [] : [escapeGlob(root)],
      files: translate(globs),
      exclude: translate(excluded),
    }),
    run: hasFiles || root === '.' ? command : `cd ${quoteForShell(root)} || exit\n${command}`,
    fix: (event === 'pre-commit' && job.stage_fixed === true) || undefined,
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    timeout: job.timeout === undefined ? undefined : String(job.timeout),
    skip: job.skip === true || undefined,
  };
  assertValid(hook);
  return [hook];
}

function readCommand({ project, event, config }: JobContext, job: Mapping): string {
  if (job.script === undefined) return [job.run, job.args].filter(Boolean).join(' ');
  const path = [config.source_dir_local ?? '.lefthook-local', config.source_dir ?? '.lefthook']
    .map((directory) => join(String(directory), event, String(job.script)))
    .find((each) => project.has(each));
  if (!path) throw new Error('its script was not found');
  if (job.root) throw new Error('it is a script with a "root"');
  return [job.runner, quoteIfNeeded(path), job.args ?? '{0}'].filter(Boolean).join(' ');
}

function expandTemplates({ event, config }: JobContext, name: string, command: string): string {
  const templates: Mapping = { ...(config.templates as object), lefthook_job_name: name };
  const text = command.replace(/\{(\w+)\}/g, (all, key) => (Object.hasOwn(templates, key) ? `${templates[key]}` : all));
  const own = `{${fileTemplates[event]}}`;
  const foreign =
    text.match(/\{(files|cmd|(all|staged|push)_files)\}/g)?.find((template) => template !== own) ??
    findPlaceholders(text).flatMap(({ name }) => (/\d/.test(name) ? [] : `{${name}}`))[0];
  if (foreign) throw new Error(`${foreign} has no equivalent on ${event}`);
  // What `{0}`, git's arguments, becomes. Beside {files} it cannot be "$@", which then holds the files.
  const gitArguments = event === 'pre-commit' ? '' : text.includes(own) ? '{1} {2}' : '"$@"';
  if (/["']/.test(text.replace(/(["'])\{0\}\1/g, '')) && text.includes('{0}')) throw new Error('it quotes around {0}');
  return text
    .replaceAll(own, '{files}')
    .replace(/(["']?)\{0\}\1/g, () => gitArguments)
    .trim();
}

function assertKnownKeys(section: Mapping, known: readonly string[]): void {
  const unknown = Object.keys(section).find((key) => section[key] && !known.includes(key));
  if (unknown) throw new Error(`"${unknown}" has no equivalent`);
  if (section.skip && section.skip !== true) throw new Error('a "skip" with conditions has no equivalent');
}

function toList(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}
