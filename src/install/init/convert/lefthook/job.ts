import { join } from 'node:path';
import { quoteForShell, quoteIfNeeded } from '../../../../system/text.ts';
import { escapeGlob } from '../../detect/project.ts';
import { assertValid, type DraftSettings } from '../../draft/draft.ts';
import { convertLintStagedCall } from '../lint-staged/tasks.ts';
import {
  callsLintStaged,
  describeFixing,
  groupCommand,
  looksAtWorktree,
  nameCommand,
  usesTerminal,
} from '../shared/commands.ts';
import { type ConvertedHook, describeReason, onEvent, toList } from '../shared/conversion.ts';
import type { Step } from '../shared/order.ts';
import { readCommand } from './command.ts';
import { convertConditions } from './conditions.ts';
import type { JobContext, Mapping } from './config.ts';
import { listAllFiles, translateFileTypes, translateGlob } from './globs.ts';

const keysThatNarrow = ['glob', 'exclude', 'files', 'file_types', 'root', 'env', 'timeout', 'fail_text'];

export function convertJob(context: JobContext, job: Mapping): Step {
  const { project, config, event, id, levels } = context;
  const command = readCommand(context, job);
  const isLeftOut = [...gather(context, 'tags'), ...gather(context, 'name')].some((tag) =>
    gather(context, 'exclude_tags').includes(tag),
  );
  const conditions = convertConditions(event, [...levels, { skip: isLeftOut }]);
  let lintStagedObstacle: string | undefined;
  try {
    if (callsLintStaged(project, command)) {
      if (config.rc || levels.some((level) => keysThatNarrow.some((key) => level[key])))
        throw new Error('its caller has settings of its own');
      return convertLintStagedCall(project, { event, id, command, settings: conditions });
    }
  } catch (error) {
    lintStagedObstacle = describeReason(error);
  }
  const { run, ...filters } = placeCommand(context, job, command);
  const env = Object.entries(Object.assign({}, ...levels.map((level) => level.env))).map(([key, value]) => [
    key,
    `${value}`,
  ]);
  const { plain = [], derived = [] } = Object.groupBy(env, ([, value]) => (value?.includes('$') ? 'derived' : 'plain'));
  const hook: ConvertedHook = {
    id,
    name: String(job.name ?? job.script ?? '').replace(/\.\w{1,4}$/, '') || nameCommand(command),
    ...onEvent(event),
    ...conditions,
    ...filters,
    run: [...sourceRcFile(config.rc), ...derived.map(exportVariable), addFailText(run, job.fail_text)].join('\n'),
    ...(event === 'pre-commit' && describeFixing(project, command, job.stage_fixed === true)),
    // lefthook stages fixes after its last job. We do after the last fixer, so one that looks at git's view counts as one.
    ...(event === 'pre-commit' && !job.stage_fixed && looksAtWorktree(project, command) && { fix: true, stage: false }),
    interactive: job.interactive === true || usesTerminal(project, command) || undefined,
    verbose: showsOutput(config) || undefined,
    env: plain.length > 0 ? Object.fromEntries(plain) : undefined,
    timeout: job.timeout === undefined ? undefined : String(job.timeout),
    lintStagedObstacle,
  };
  assertValid(hook);
  return hook;
}

/** The values of a list-valued key at all levels. */
function gather({ levels }: JobContext, key: string): string[] {
  return levels.flatMap((level) => toList(level[key]));
}

/** Says where a command runs, and on which files. */
function placeCommand(context: JobContext, job: Mapping, run: string): DraftSettings & { run: string } {
  const { project, config, event } = context;
  const [globs, excluded, types] = [gather(context, 'glob'), gather(context, 'exclude'), gather(context, 'file_types')];
  const root = join(gather(context, 'root').at(-1) ?? '.', '.').replace(/\/$/, '');
  const isDoublestar = config.glob_matcher === 'doublestar';
  if (excluded.some((pattern) => /[\^$\\|(]/.test(pattern))) throw new Error('its "exclude" is a regular expression');
  if (run.includes('{all_files}')) {
    const program = /^([\w./-]+(?: [^;&|<>{\n]*)?) \{all_files\}$/.exec(run)?.[1];
    if (!program || root !== '.' || types.length > 0 || isDoublestar || job.stage_fixed)
      throw new Error('this use of {all_files} has no equivalent');
    return { run: `${listAllFiles(globs, excluded)} | xargs -0 -r ${program}` };
  }
  // Without a list of files to filter, lefthook runs the job whatever changed.
  const hasFiles = run.includes('{files}') || (/^pre-(commit|push)$/.test(event) && job.script === undefined);
  if (!hasFiles) return { run: root === '.' ? run : `cd ${quoteIfNeeded(root)} && ${groupCommand(run)}` };
  if (/^\.\//.test(gather(context, 'root').at(-1) ?? ''))
    throw new Error('lefthook never runs it, since no file matches a "root" that starts with "./"');
  const translate = (list: string[], ignoresCase: boolean): string[] =>
    list.flatMap((glob) => translateGlob(project, glob, { isDoublestar, ignoresCase }));
  // With no file at all, as in an amend of the message, lefthook skips the job.
  const everything = root === '.' && !run.includes('{files}') ? ['*'] : [];
  return {
    dir: root === '.' ? [] : [escapeGlob(root)],
    files: globs.length > 0 ? translate(globs, true) : everything,
    exclude: translate(excluded, false),
    types: translateFileTypes(types),
    run,
  };
}

/** The line that does what `rc` does. Its value is shell text to lefthook too. */
function sourceRcFile(rc: unknown): string[] {
  if (!rc) return [];
  const path = /^["']?[~$/]/.test(String(rc)) ? rc : `"$AGENTHOOKS_ROOT"/${rc}`;
  return [`[ ! -f ${path} ] || . ${path}`];
}

/** The line that sets a variable whose value names others. Our `env` takes a value as it is. */
function exportVariable([name = '', value = '']: string[]): string {
  if (!/^\w+$/.test(name) || /\$(?!\w|\{\w+\})/.test(value)) throw new Error(`the value of ${name} has no equivalent`);
  return `export ${name}="${value.replace(/["`\\]/g, '\\$&')}"`;
}

function addFailText(run: string, text: unknown): string {
  if (!text) return run;
  // Quotes split each brace from what follows, so that no placeholder forms.
  const quoted = quoteForShell(String(text).trim()).replaceAll('{', "{''");
  return `${groupCommand(run)} || { printf '%s\\n' ${quoted}; exit 1; }`;
}

/** Whether lefthook shows what a job that passed has printed. It does unless the config says otherwise. */
function showsOutput({ output = true, skip_output: skipped }: Mapping): boolean {
  const covers = (setting: unknown): boolean =>
    setting === true || toList(setting).some((part) => /^execution(_out)?$/.test(part));
  return covers(output) && !covers(skipped);
}
