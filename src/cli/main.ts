import { cac } from 'cac';
import { suggest } from '../config/suggest.ts';
import { findInstalled } from '../hooks/agent/decode/locate-workspace.ts';
import { keepWiring } from '../install/git/keep-wiring.ts';
import { describeError, isUsageError, usageError } from '../system/errors.ts';
import { warn, writeStdout } from '../system/stdio.ts';
import { getVersion } from '../system/version.ts';
import type { RegisterCommand } from './shared/command.ts';
import { refuseStrayPayload } from './shared/stray-payload.ts';
import { restoreText, shieldText } from './shared/text-arguments.ts';

// Loaded one at a time, because setting up every command's libraries takes longer than most commands do.
const commands = new Map<string, () => Promise<RegisterCommand>>([
  ['init', async () => (await import('./setup/init.ts')).registerInit],
  ['install', async () => (await import('./setup/install.ts')).registerInstall],
  ['uninstall', async () => (await import('./setup/uninstall.ts')).registerUninstall],
  ['run', async () => (await import('./hooks/run.ts')).registerRunEvent],
  ['doctor', async () => (await import('./setup/doctor.ts')).registerDoctor],
  ['explain', async () => (await import('./hooks/explain.ts')).registerExplain],
  ['status', async () => (await import('./sessions/status.ts')).registerStatus],
  ['log', async () => (await import('./hooks/log.ts')).registerLog],
  ['job', async () => (await import('./job/job.ts')).registerJob],
  ['dispatch', async () => (await import('./dispatch/dispatch.ts')).registerDispatch],
  ['relay', async () => (await import('./sessions/relay.ts')).registerRelay],
  ['outbox', async () => (await import('./sessions/outbox.ts')).registerOutbox],
  ['session', async () => (await import('./sessions/session.ts')).registerSession],
  ['mcp', async () => (await import('./mcp/mcp.ts')).registerMcp],
  ['schema', async () => (await import('./setup/schema.ts')).registerSchema],
]);

// These change the wiring or report on it. Every other command mends it in passing.
const wiringCommands = ['init', 'install', 'uninstall', 'doctor'];

/** Returns the exit code: 0 on success, 1 on failure, 2 on bad usage. */
export async function runCli(args: readonly string[]): Promise<number> {
  const cli = cac('agenthooks').help(shortenHelp).option('-v, --version', 'Print the version');
  const named = commands.get(args[0] ?? '');
  const needed = args.length === 1 && ['-v', '--version'].includes(args[0] ?? '') ? [] : commands.values();
  for (const load of named ? [named] : needed) (await load())(cli);
  try {
    cli.parse(['', '', ...shieldText(args)], { run: false });
    if (cli.options.help) return 0;
    cli.args = restoreText(cli.args);
    cli.options = restoreText(cli.options);
    if (cli.matchedCommand && !wiringCommands.includes(cli.matchedCommand.name)) await checkWiring();
    if (cli.matchedCommand) return (await cli.runMatchedCommand()) ?? 0;
    if (cli.options.version) writeStdout(`agenthooks ${getVersion()}\n`);
    else if (args.length > 0) throw unknownCommand(args[0] ?? '');
    else {
      await refuseStrayPayload();
      cli.outputHelp();
    }
    return 0;
  } catch (error) {
    if (cli.options.json) writeStdout(`${JSON.stringify({ error: describeError(error) })}\n`);
    const help = `agenthooks ${cli.matchedCommandName ? `${cli.matchedCommandName} ` : ''}--help`;
    warn(
      isUsageError(error)
        ? `${describeError(error).replace(/(?<![.?])$/, '.')} See \`${help}\`.`
        : describeError(error),
    );
    return isUsageError(error) ? 2 : 1;
  }
}

async function checkWiring(): Promise<void> {
  const workspace = findInstalled('.');
  for (const notice of workspace ? await keepWiring(workspace) : []) warn(notice);
}

/** cac would list every command a second time, only to add `--help` to each. */
function shortenHelp(sections: { title?: string; body: string }[]): { title?: string; body: string }[] {
  const examples = ['install', 'doctor', 'run pre-commit --all-files', '<command> --help'];
  const body = examples.map((example) => `  agenthooks ${example}`).join('\n');
  return sections.map((section) =>
    section.title?.startsWith('For more info') ? { title: 'Examples', body } : section,
  );
}

function unknownCommand(typed: string): Error {
  const meant = suggest(typed, [...commands.keys()]);
  return usageError(`unknown command "${typed}".${meant ? ` Did you mean "${meant}"?` : ''}`);
}
