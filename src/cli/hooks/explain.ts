import { builtins } from '../../builtins/table.ts';
import { describeUnknownEvent, listEventNames } from '../../config/catalog.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { listLikelyChanges } from '../../hooks/git/manual-changes.ts';
import type { Occasion } from '../../hooks/match/conditions.ts';
import { type Explanation, explainHooks } from '../../hooks/match/explain-hooks.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import type { FileSet } from '../../hooks/match/select-hooks.ts';
import { openTerminal, type Terminal } from '../../hooks/report/terminal.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { isGitEvent, isStop } from '../../protocol/event-names.ts';
import { providers } from '../../providers/table.ts';
import { usageError } from '../../system/errors.ts';
import {
  type JsonOption,
  printResult,
  type RegisterCommand,
  refuseRepeats,
  withJsonOption,
} from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { type CallOptions, callOptionNames, imagineEvent, withCallOptions } from '../shared/imagined-call.ts';

interface ExplainOptions extends JsonOption, CallOptions {
  files?: string | string[];
  branch?: string;
  by?: string;
}

const shownFiles = 5;

export const registerExplain: RegisterCommand = (cli) => {
  const summary = 'Show which hooks an event would fire and why, running nothing';
  withCallOptions(withJsonOption(cli.command('explain <event> [...paths]', summary)))
    .option('--files <path>', "This path and those that follow it (default: the event's files as of now)")
    .option('--branch <name>', 'The branch (default: the current one)')
    .option('--by <who>', 'Who ran git: agent or person (default: whoever runs this)')
    .example('  agenthooks explain pre-shell --command "git push -f"')
    .example('  agenthooks explain post-edit --files src/a.ts')
    .action(explain);
};

async function explain(name: string, rest: string[], options: ExplainOptions): Promise<void> {
  if (!listEventNames(providers).includes(name)) throw usageError(describeUnknownEvent(name, providers));
  if (rest.length > 0 && options.files === undefined)
    throw usageError(`unexpected "${rest[0]}". Put paths after --files, and a command in quotes.`);
  refuseRepeats(options, ['branch', 'by', ...callOptionNames]);
  const { by, branch } = options;
  if (by !== undefined && by !== 'agent' && by !== 'person')
    throw usageError(`--by expects agent or person, and got "${by}".`);
  const workspace = findCurrentWorkspace();
  const paths = options.files === undefined ? [] : [options.files, rest].flat();
  const event = imagineEvent(name, workspace.root, options, paths);
  const files = await listFiles(workspace, event);
  const occasion: Occasion = { event, workspace, by, branches: branch === undefined ? undefined : [branch] };
  const hooks = explainHooks(readConfig(workspace, providers, builtins).hooks, occasion, files);
  const { notices } = loadConfigInForce(workspace);
  const terminal = openTerminal('stdout');
  printResult(options, { event: name, hooks, notices }, [
    ...hooks.toSorted((a, b) => Number(b.fires) - Number(a.fires)).flatMap((hook) => renderHook(terminal, hook)),
    ...(hooks.some(({ fires }) => fires) ? [] : ['No hook would fire.']),
    ...notices.map((notice) => `${terminal.paint('yellow', '!')} This is the config as it stands. ${notice}`),
  ]);
}

/** The files that were named, or else those that the event would have now. */
async function listFiles({ root, gitDirectory }: Workspace, { event, files }: HookEvent): Promise<FileSet> {
  const isImplied = files.length === 0 && gitDirectory && (isGitEvent(event) || isStop(event));
  return isImplied ? listLikelyChanges(root, event, []) : { files, deleted: [] };
}

function renderHook(
  { paint }: Terminal,
  { name, fires, why, action, terms, background, files }: Explanation,
): string[] {
  if (!fires) return [paint('dim', `- ${name}: ${why}`)];
  const more = files.length > shownFiles ? [`and ${files.length - shownFiles} more`] : [];
  return [
    `${paint('green', '✓')} ${name} fires${background ? ' in the background' : ''}: ${why}`,
    ...[...terms, action].map((line) => `    ${line.replaceAll('\n', '\n      ')}`),
    ...(files.length > 0 ? [`    files: ${[...files.slice(0, shownFiles), ...more].join(', ')}`] : []),
  ];
}
