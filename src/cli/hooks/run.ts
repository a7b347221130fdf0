import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { describeUnknownEvent, listEventNames } from '../../config/catalog.ts';
import type { ConfiguredHook, Layers } from '../../config/config.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { stackLayers } from '../../config/merge-layers.ts';
import { keepFilesOnDisk, listFiles } from '../../git/changes/changes.ts';
import type { Workspace } from '../../git/workspace.ts';
import { noChanges } from '../../hooks/git/event-changes.ts';
import { type EventContent, type EventRequest, fireEvent } from '../../hooks/git/fire-event.ts';
import { recoverAndTell } from '../../hooks/git/hidden-work.ts';
import {
  listLikelyChanges,
  listNamedFiles,
  listRangeChanges,
  listUnpushedChanges,
} from '../../hooks/git/manual-changes.ts';
import { isInCi } from '../../hooks/match/conditions.ts';
import { isSubscribed } from '../../hooks/match/select-hooks.ts';
import { hasPassed } from '../../hooks/report/report-run.ts';
import { openTerminal } from '../../hooks/report/terminal.ts';
import type { HookResult } from '../../hooks/run/context.ts';
import { isAfterTool, isBeforeTool, isGitEvent } from '../../protocol/event-names.ts';
import { providers } from '../../providers/table.ts';
import { usageError } from '../../system/errors.ts';
import { displayPath } from '../../system/paths.ts';
import { warn } from '../../system/stdio.ts';
import { pluralize } from '../../system/text.ts';
import {
  type JsonOption,
  printResult,
  type RegisterCommand,
  refuseRepeats,
  renderFlag,
  withJsonOption,
} from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import {
  type CallOptions,
  callOptionNames,
  imagineEvent,
  listImaginedFiles,
  withCallOptions,
} from '../shared/imagined-call.ts';

interface RunOptions extends JsonOption, CallOptions {
  allFiles?: boolean;
  check?: boolean;
  fix?: boolean;
  files?: string | string[];
  fromRef?: string;
  toRef?: string;
  hook?: string | string[];
  verbose?: boolean;
  '--': string[];
}

export const registerRunEvent: RegisterCommand = (cli) => {
  withCallOptions(
    withJsonOption(cli.command('run <event> [...args]', "Run an event's hooks, from the config as it stands")),
  )
    .option('--all-files', 'Run on every tracked file')
    .option('--files <path>', 'Run on this path and those that follow it')
    .option('--from-ref <ref>', 'Run on the files changed since the fork from this ref')
    .option('--to-ref <ref>', 'With --from-ref: up to this ref (default: HEAD)')
    .option('--hook <name>', 'Run only this hook; repeat for more')
    .option('--check', 'Fail when a fixer changes a file, and show the diff (the default when CI is set)')
    .option('--fix', 'Let fixers change files and pass, even when CI is set')
    .option('--verbose', 'Show the output of hooks that pass, and list those that are skipped')
    .example('  agenthooks run pre-commit --all-files')
    .example('  agenthooks run pre-commit --from-ref origin/main')
    .example('  agenthooks run pre-commit --hook lint --files src/a.ts src/b.ts')
    .example('  agenthooks run commit-msg -- message.txt')
    .example('  agenthooks run pre-shell --command "git push -f"')
    .action(runEvent);
};

async function runEvent(name: string, rest: string[], options: RunOptions): Promise<number> {
  if (!listEventNames(providers).includes(name)) throw usageError(describeUnknownEvent(name, providers));
  const paths = options.files === undefined ? undefined : [options.files, rest].flat();
  const [chosen, rival] = (['allFiles', 'files', 'fromRef'] as const)
    .filter((key) => (options[key] ?? false) !== false)
    .map(renderFlag);
  if (rival) throw usageError(`expected ${chosen} or ${rival}, and got both.`);
  refuseRepeats(options, ['fromRef', 'toRef', ...callOptionNames]);
  if (options.toRef !== undefined && options.fromRef === undefined) throw usageError('--to-ref needs --from-ref.');
  if (options.check && options.fix) throw usageError('expected --check or --fix, and got both.');
  const args = [...(paths ? [] : rest), ...options['--']];
  if (args.length > 0 && (name === 'pre-commit' || !isGitEvent(name))) {
    throw usageError(`${name} takes no arguments, and got "${args[0]}". Put paths after --files.`);
  }
  const workspace = findCurrentWorkspace();
  const { root, gitDirectory } = workspace;
  if (gitDirectory) await recoverAndTell({ root, gitDirectory });
  const { hooks, layers, sources } = readConfig(workspace, providers, builtins);
  if (Object.keys(sources).length === 0) throw new Error(`there is no ${displayPath(join(root, 'agenthooks.yaml'))}.`);

  const names = [options.hook ?? []].flat();
  const call = imagineCall(name, root, options, paths);
  const isOnEvent = (hook: ConfiguredHook): boolean => (call ? isSubscribed(hook, call.event) : hook.on.includes(name));
  const picked = pickHooks(hooks.filter(isOnEvent), name, names);
  const missed = options.verbose && names.length === 0 ? listTurnedOff(layers, name) : [];
  const results = await fireEvent({
    provider: 'manual',
    name,
    call,
    workspace,
    hooks: options.verbose ? picked.map((hook) => ({ ...hook, verbose: true })) : picked,
    onMiss: options.verbose ? (hook, cause) => missed.push({ name: hook.name, cause }) : undefined,
    args,
    stdin: isGitEvent(name) ? '' : undefined,
    failsOnFix: options.check ?? (!options.fix && isInCi()),
    background: { mode: 'await' },
    ...(options.fromRef === undefined
      ? {
          content: call
            ? { mode: 'worktree', listChanges: () => noChanges }
            : chooseContent(workspace, name, args, paths ?? options.allFiles),
        }
      : chooseRange(workspace, name, options.fromRef, options.toRef)),
    terminal: options.json ? undefined : openTerminal('stdout'),
  });
  const passed = results.every(hasPassed);
  const described = [...results.map(describeResult), ...missed.map((each) => ({ ...each, status: 'skipped' }))];
  printResult(options, { event: name, passed, hooks: described }, [
    ...(results.length === 0 ? [`No ${name} hook had anything to do.`] : []),
    ...(missed.length > 0 ? ['Skipped:', ...missed.map((each) => `  - ${each.name}: ${each.cause}`)] : []),
  ]);
  return passed ? 0 : 1;
}

/** The tool call or prompt that the options describe, if they describe one. */
function imagineCall(name: string, root: string, options: RunOptions, paths?: string[]): EventRequest['call'] {
  const given = callOptionNames.find((key) => options[key] !== undefined);
  if (!given && !(paths && (name === 'pre-read' || name === 'pre-edit'))) return undefined;
  const expandFolder = (path: string): string[] =>
    !given && existsSync(`${path}/`) ? listNamedFiles(root, [path]).files.map((file) => join(root, file)) : [path];
  const event = imagineEvent(name, root, options, paths?.flatMap(expandFolder) ?? []);
  const hasTool = isBeforeTool(event.event) || isAfterTool(event.event);
  const fits = {
    command: hasTool && event.tool?.class === 'shell',
    tool: hasTool,
    prompt: event.event === 'prompt',
  };
  const misfit = callOptionNames.find((key) => options[key] !== undefined && !fits[key] && !event.event.includes(':'));
  const needs = {
    command: 'a shell call, such as pre-shell',
    tool: 'a tool event, such as pre-tool',
    prompt: 'prompt',
  };
  if (misfit) throw usageError(`${renderFlag(misfit)} is for ${needs[misfit]}, and this is ${name}.`);
  if (given && (options.allFiles || options.fromRef !== undefined))
    throw usageError(`${renderFlag(given)} describes one call. Name its paths with --files.`);
  return { event, listFiles: listImaginedFiles(event) };
}

function listTurnedOff(layers: Layers, event: string): { name: string; cause: string }[] {
  return [...stackLayers(layers, ['repository', 'local'], builtins), ...stackLayers(layers, ['user'], builtins)]
    .filter(({ skip, on }) => skip && on?.includes(event))
    .map(({ name }) => ({ name, cause: 'it has "skip: true"' }));
}

function pickHooks(hooks: readonly ConfiguredHook[], event: string, names: string[]): readonly ConfiguredHook[] {
  const available = hooks.map(({ name }) => name);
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

/** `pre-push` judges the range's last commit. Other events judge the worktree's copies of its files. */
function chooseRange(
  { root, gitDirectory }: Workspace,
  event: string,
  from: string,
  to = 'HEAD',
): Pick<EventRequest, 'content' | 'commit'> {
  if (!gitDirectory) throw usageError('--from-ref needs a git repository. Use --files.');
  const { commit, changes } = listRangeChanges(root, from, to);
  if (event === 'pre-push') return { commit, content: { mode: 'pushed', listChanges: () => changes } };
  const onDisk = keepFilesOnDisk(root, changes);
  const missing = changes.files.length - onDisk.files.length;
  if (missing > 0)
    warn(`the worktree lacks ${pluralize(missing, 'file')} that ${to} changed, which no hook can check.`);
  return { commit, content: { mode: 'worktree', listChanges: () => onDisk } };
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
