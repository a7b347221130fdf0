import { join } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { describeUnknownEvent, listEventNames } from '../../config/catalog.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { listFiles } from '../../git/changes/changes.ts';
import type { Workspace } from '../../git/workspace.ts';
import { noChanges } from '../../hooks/git/event-changes.ts';
import { type EventContent, fireEvent } from '../../hooks/git/fire-event.ts';
import { recoverAndTell } from '../../hooks/git/hidden-work.ts';
import { listLikelyChanges, listNamedFiles, listUnpushedChanges } from '../../hooks/git/manual-changes.ts';
import { isInCi } from '../../hooks/match/conditions.ts';
import { hasPassed } from '../../hooks/report/report-run.ts';
import { openTerminal } from '../../hooks/report/terminal.ts';
import type { HookResult } from '../../hooks/run/context.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import { providers } from '../../providers/table.ts';
import { usageError } from '../../system/errors.ts';
import { displayPath } from '../../system/paths.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

interface RunOptions extends JsonOption {
  allFiles?: boolean;
  check?: boolean;
  fix?: boolean;
  files?: string | string[];
  hook?: string | string[];
  '--': string[];
}

export const registerRunEvent: RegisterCommand = (cli) => {
  withJsonOption(cli.command('run <event> [...args]', "Run an event's hooks, from the config as it stands"))
    .option('--all-files', 'Run on every tracked file')
    .option('--files <path>', 'Run on this path and those that follow it')
    .option('--hook <name>', 'Run only this hook; repeat for more')
    .option('--check', 'Fail when a fixer changes a file, and show the diff (the default when CI is set)')
    .option('--fix', 'Let fixers change files and pass, even when CI is set')
    .example('  agenthooks run pre-commit --all-files')
    .example('  agenthooks run pre-commit --hook lint --files src/a.ts src/b.ts')
    .example('  agenthooks run commit-msg -- message.txt')
    .action(runEvent);
};

async function runEvent(name: string, rest: string[], options: RunOptions): Promise<number> {
  if (!listEventNames(providers).includes(name)) throw usageError(describeUnknownEvent(name, providers));
  const paths = options.files === undefined ? undefined : [options.files, rest].flat();
  if (paths && options.allFiles) throw usageError('expected --all-files or --files, and got both.');
  if (options.check && options.fix) throw usageError('expected --check or --fix, and got both.');
  const args = [...(paths ? [] : rest), ...options['--']];
  if (args.length > 0 && (name === 'pre-commit' || !isGitEvent(name))) {
    throw usageError(`${name} takes no arguments, and got "${args[0]}". Put paths after --files.`);
  }
  const workspace = findCurrentWorkspace();
  const { root, gitDirectory } = workspace;
  if (gitDirectory) await recoverAndTell({ root, gitDirectory });
  const { hooks, sources } = readConfig(workspace, providers, builtins);
  if (Object.keys(sources).length === 0) throw new Error(`there is no ${displayPath(join(root, 'agenthooks.yaml'))}.`);

  const results = await fireEvent({
    provider: 'manual',
    name,
    workspace,
    hooks: pickHooks(hooks, name, [options.hook ?? []].flat()),
    args,
    stdin: isGitEvent(name) ? '' : undefined,
    failsOnFix: options.check ?? (!options.fix && isInCi()),
    background: { mode: 'await' },
    content: chooseContent(workspace, name, args, paths ?? options.allFiles),
    terminal: options.json ? undefined : openTerminal('stdout'),
  });
  const passed = results.every(hasPassed);
  const lines = results.length === 0 ? [`No ${name} hook had anything to do.`] : [];
  printResult(options, { event: name, passed, hooks: results.map(describeResult) }, lines);
  return passed ? 0 : 1;
}

function pickHooks(hooks: readonly ConfiguredHook[], event: string, names: string[]): readonly ConfiguredHook[] {
  const available = hooks.filter(({ on }) => on.includes(event)).map(({ name }) => name);
  const unknown = names.find((name) => !available.includes(name));
  if (unknown !== undefined) {
    throw usageError(
      `--hook expects a hook on ${event} (${available.join(', ') || 'there is none'}), and got "${unknown}".`,
    );
  }
  return names.length > 0 ? hooks.filter(({ name }) => names.includes(name)) : hooks;
}

function chooseContent(
  { root, gitDirectory }: Workspace,
  event: string,
  args: readonly string[],
  wanted: string[] | boolean | undefined,
): EventContent {
  if (Array.isArray(wanted)) {
    const named = listNamedFiles(root, wanted);
    return { mode: 'worktree', listChanges: () => named };
  }
  if (wanted && !gitDirectory) throw usageError('--all-files needs a git repository. Use --files.');
  if (wanted) return { mode: 'worktree', listChanges: () => listFiles(root, ['--cached']) };
  if (!gitDirectory) return { mode: 'worktree', listChanges: () => noChanges };
  if (event === 'pre-commit') return { mode: 'staged' };
  if (event === 'pre-push') return { mode: 'pushed', listChanges: () => listUnpushedChanges(root, args) };
  return { mode: 'worktree', listChanges: () => listLikelyChanges(root, event, args) };
}

function describeResult({ hook, status, durationMs, cause, cached, skipped, changed, verdict, output }: HookResult) {
  return {
    name: hook.name,
    status: skipped ? 'skipped' : status,
    durationMs,
    cause,
    cached,
    changed,
    ...verdict,
    output,
  };
}
