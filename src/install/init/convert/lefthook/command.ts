// A lefthook job's command, with our placeholders in place of its templates.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { findPlaceholders } from '../../../../config/placeholders.ts';
import { quoteIfNeeded } from '../../../../system/text.ts';
import type { JobContext, Mapping } from './config.ts';

const staged = {
  template: '{staged_files}',
  listing: /^git diff( --(name-only|cached|staged|diff-filter=(d|ACMR)))+$/,
};
const pushed = { template: '{push_files}', listing: /^git diff --name-only HEAD @\{push\}$/ };

/** What means our `{files}` on each event: lefthook's template, and a `files` command that lists the same. */
const fileLists: Record<string, typeof staged> = {
  'pre-commit': staged,
  'prepare-commit-msg': staged,
  'commit-msg': staged,
  'pre-push': pushed,
};

/** `{all_files}` stays as it is. Throws at any other template that we lack. */
export function readCommand(context: JobContext, job: Mapping): string {
  const { config, event, levels } = context;
  const command = [job.script === undefined ? job.run : readScript(context, job), job.args].filter(Boolean).join(' ');
  if (!command) throw new Error('it has nothing to run');
  const templates: Mapping = { ...(config.templates as object), lefthook_job_name: job.name ?? job.script ?? job.run };
  const text = command.replace(/\{(\w+)\}/g, (all, key) => (Object.hasOwn(templates, key) ? `${templates[key]}` : all));
  const list = fileLists[event];
  const listing = levels.findLast(({ files }) => files)?.files;
  const isOurList =
    list?.listing.test(String(listing).trim()) &&
    /--name-only/.test(`${listing}`) &&
    /cached|staged|push/.test(`${listing}`);
  if (listing && !isOurList) throw new Error('its "files" command has no equivalent');
  const known = [list?.template, '{all_files}', listing && '{files}'];
  const foreign = [
    ...(text.match(/\{(files|cmd|(staged|push)_files)\}/g) ?? []),
    ...findPlaceholders(text).flatMap(({ name }) => (/\d/.test(name) ? [] : `{${name}}`)),
  ].find((template) => !known.includes(template));
  if (foreign) throw new Error(`${foreign} has no equivalent on ${event}`);
  const run = list ? text.replaceAll(list.template, '{files}') : text;
  if (/["']/.test(run.replace(/(["'])\{0\}\1/g, '')) && run.includes('{0}')) throw new Error('it quotes around {0}');
  // What `{0}`, git's arguments, becomes. Beside {files} it cannot be "$@", which then holds the files.
  const numbered = event === 'pre-push' ? '{1} {2}' : '{1}';
  const gitArguments = event === 'pre-commit' ? '' : run.includes('{files}') ? numbered : '"$@"';
  return run.replace(/(["']?)\{0\}\1/g, () => gitArguments).trim();
}

function readScript({ project, event, config, levels }: JobContext, job: Mapping): string {
  const path = [config.source_dir_local ?? '.lefthook-local', config.source_dir ?? '.lefthook']
    .map((directory) => join(String(directory), event, String(job.script)))
    .find((each) => project.has(each));
  if (!path) throw new Error('its script was not found');
  // lefthook makes it executable when it runs it.
  if (!job.runner && !(statSync(project.path(path)).mode & 0o100)) throw new Error('its script is not executable');
  const start = levels.some(({ root }) => root) ? '"$AGENTHOOKS_ROOT/"' : '';
  const takesGitArguments = !job.args && event !== 'pre-commit';
  return [job.runner, start + quoteIfNeeded(path), takesGitArguments && '{0}'].filter(Boolean).join(' ');
}
