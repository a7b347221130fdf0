import { type CAC, cac } from 'cac';
import { offerSuggestion } from '../config/suggest.ts';
import { findWorktree } from '../git/workspace.ts';
import { findInstalled } from '../hooks/agent/decode/locate-workspace.ts';
import { recoverInPassing } from '../hooks/git/hidden-work.ts';
import { keepWiring } from '../install/git/keep-wiring.ts';
import { toSafeJson } from '../system/control-characters.ts';
import { debugError } from '../system/debug.ts';
import { describeError, isUsageError, usageError } from '../system/errors.ts';
import { warn, writeStdout } from '../system/stdio.ts';
import { getVersion } from '../system/version.ts';
import type { RegisterCommand } from './shared/command.ts';
import { type CommandGroup, checkSubcommand } from './shared/command-group.ts';
import { refuseStrayPayload } from './shared/stray-payload.ts';
import { restoreText, shieldText } from './shared/text-arguments.ts';
import { refuseUnknownOptions } from './shared/unknown-options.ts';

// Loaded one at a time, because setting up every command's libraries takes longer than most commands do.
const commands = new Map<string, () => Promise<RegisterCommand | CommandGroup>>([
  ['init', async () => (await import('./setup/init.ts')).registerInit],
  ['install', async () => (await import('./setup/install.ts')).registerInstall],
  ['uninstall', async () => (await import('./setup/uninstall.ts')).registerUninstall],
  ['run', async () => (await import('./hooks/run.ts')).registerRunEvent],
  ['doctor', async () => (await import('./setup/doctor.ts')).registerDoctor],
  ['explain', async () => (await import('./hooks/explain.ts')).registerExplain],
  ['test', async () => (await import('./test/test.ts')).registerTest],
  ['builtins', async () => (await import('./hooks/builtins.ts')).registerBuiltins],
  ['status', async () => (await import('./status/status.ts')).registerStatus],
  ['log', async () => (await import('./log/log.ts')).registerLog],
  ['stats', async () => (await import('./log/stats.ts')).registerStats],
  ['checkpoint', async () => (await import('./checkpoint/checkpoint.ts')).checkpointCommands],
  ['findings', async () => (await import('./findings/findings.ts')).findingsCommands],
  ['review', async () => (await import('./findings/review.ts')).registerReview],
  ['job', async () => (await import('./job/job.ts')).jobCommands],
  ['dispatch', async () => (await import('./dispatch/dispatch.ts')).registerDispatch],
  ['relay', async () => (await import('./sessions/relay.ts')).relayCommands],
  ['outbox', async () => (await import('./sessions/outbox.ts')).outboxCommands],
  ['session', async () => (await import('./sessions/session.ts')).sessionCommands],
  ['mcp', async () => (await import('./mcp/mcp.ts')).registerMcp],
  ['completion', async () => (await import('./completion/completion.ts')).registerCompletion],
  ['schema', async () => (await import('./setup/schema.ts')).registerSchema],
]);

// These change the wiring or report on it. Every other command mends it in passing.
const wiringCommands = ['init', 'install', 'uninstall', 'doctor'];

const summary = 'Write a hook once; it runs in git and in every coding agent';

type HelpSection = { title?: string; body: string };

interface Parser {
  cli: CAC;
  /** What it is to parse: the arguments, less the name of a group. */
  words: readonly string[];
  /** The group whose subcommands it has. */
  group?: string;
}

/** Runs a typed command, and returns the exit code: 0 on success, 1 on failure, 2 on bad usage. */
export async function runCli(args: readonly string[]): Promise<number> {
  // The completion scripts make this call at each Tab. It reads, and mends nothing.
  if (args[0] === '__complete')
    return (await import('./completion/candidates.ts')).printCandidates(args.slice(1), createParser);
  const { cli, words, group } = await createParser(args);
  try {
    cli.parse(['', '', ...shieldText(words)], { run: false });
    if (cli.options.help) return 0;
    cli.args = restoreText(cli.args);
    cli.options = restoreText(cli.options);
    if (group) checkSubcommand(cli, group);
    if (!cli.matchedCommand) return await runWithoutCommand(cli, args);
    refuseUnknownOptions(cli, cli.matchedCommand, words);
    await recoverHiddenWork();
    if (!wiringCommands.includes(group ?? cli.matchedCommand.name)) await checkWiring();
    return (await cli.runMatchedCommand()) ?? 0;
  } catch (error) {
    return reportFailure(cli, error);
  }
}

async function createParser(args: readonly string[]): Promise<Parser> {
  // Options may come before the command.
  const name = (args[0]?.startsWith('-') ? args.find((arg) => commands.has(arg)) : args[0]) ?? '';
  const named = await commands.get(name)?.();
  if (typeof named === 'object') {
    const cli = createCac(`agenthooks ${name}`, named.description);
    named.register(cli);
    cli.example(`  ${cli.name} <command> --help`);
    const words = args.toSpliced(args.indexOf(name), 1);
    const { defaultCommand } = named;
    const namesNone = defaultCommand && words.every((word) => word.startsWith('-') && !['-h', '--help'].includes(word));
    return { cli, words: namesNone ? [defaultCommand, ...words] : words, group: name };
  }
  const cli = createCac('agenthooks', summary).option('-v, --version', 'Print the version');
  for (const example of ['install', 'doctor', 'run pre-commit --all-files', '<command> --help'])
    cli.example(`  agenthooks ${example}`);
  if (named && name === args[0]) named(cli);
  else if (args.length !== 1 || !['-v', '--version'].includes(args[0] ?? '')) await registerAll(cli);
  return { cli, words: args };
}

/** `description` heads its help, unless that is the help of one command. */
function createCac(name: string, description: string): CAC {
  const cli = cac(name);
  return cli.help((sections) => reviseHelp(sections, cli.matchedCommand?.description ?? description));
}

async function registerAll(cli: CAC): Promise<void> {
  for (const [name, load] of commands) {
    const loaded = await load();
    if (typeof loaded === 'function') loaded(cli);
    else cli.command(`${name} <command>`, loaded.description);
  }
}

async function runWithoutCommand(cli: CAC, [typed]: readonly string[]): Promise<number> {
  if (cli.options.version) writeStdout(`agenthooks ${getVersion()}\n`);
  else if (typed !== undefined) throw unknownCommand(typed);
  else {
    await refuseStrayPayload();
    cli.outputHelp();
  }
  return 0;
}

/** Prints the error, and returns its exit code. */
function reportFailure({ name, matchedCommandName, options }: CAC, error: unknown): number {
  const message = describeError(error);
  if (options.json) writeStdout(`${toSafeJson({ error: message })}\n`);
  if (!isUsageError(error)) {
    debugError('the command', error);
    warn(message);
    return 1;
  }
  const help = [name, matchedCommandName, '--help'].filter(Boolean).join(' ');
  warn(`${message.replace(/(?<![.?])$/, '.')} See \`${help}\`.`);
  return 2;
}

async function recoverHiddenWork(): Promise<void> {
  const workspace = findWorktree('.');
  for (const notice of workspace ? await recoverInPassing(workspace) : []) warn(notice);
}

async function checkWiring(): Promise<void> {
  const workspace = findInstalled('.');
  for (const notice of workspace ? await keepWiring(workspace) : []) warn(notice);
}

/**
 * Puts the description first, in place of the program's bare name. Drops cac's second list of the commands, and its note
 * on each `--no-` flag, which reads as if the flag were on.
 */
function reviseHelp([, ...sections]: HelpSection[], description: string): HelpSection[] {
  return [{ body: description }, ...sections]
    .filter(({ title }) => !title?.startsWith('For more info'))
    .map(({ title, body }) => ({ title, body: body.replaceAll(' (default: true)', '') }));
}

function unknownCommand(typed: string): Error {
  return usageError(`unknown command "${typed}".${offerSuggestion(typed, [...commands.keys()])}`);
}
