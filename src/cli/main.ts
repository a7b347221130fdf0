import { cac } from 'cac';
import { suggest } from '../config/suggest.ts';
import { describeError, isUsageError, usageError } from '../system/errors.ts';
import { warn, writeStdout } from '../system/stdio.ts';
import { getVersion } from '../system/version.ts';
import type { RegisterCommand } from './command.ts';
import { registerDispatch } from './dispatch.ts';
import { registerDoctor } from './doctor.ts';
import { registerExplain } from './explain.ts';
import { registerInit } from './init.ts';
import { registerInstall } from './install.ts';
import { registerJob } from './job.ts';
import { registerLog } from './log.ts';
import { registerMcp } from './mcp.ts';
import { registerOutbox } from './outbox.ts';
import { registerRelay } from './relay.ts';
import { registerRunEvent } from './run-event.ts';
import { registerSchema } from './schema.ts';
import { registerSession } from './session.ts';
import { registerStatus } from './status.ts';
import { restoreText, shieldText } from './text-arguments.ts';
import { registerUninstall } from './uninstall.ts';

const commands: readonly RegisterCommand[] = [
  registerInit,
  registerInstall,
  registerUninstall,
  registerRunEvent,
  registerRelay,
  registerOutbox,
  registerExplain,
  registerDoctor,
  registerStatus,
  registerLog,
  registerJob,
  registerDispatch,
  registerSession,
  registerMcp,
  registerSchema,
];

/** Returns the exit code: 0 on success, 1 on failure, 2 on bad usage. */
export async function runCli(args: readonly string[]): Promise<number> {
  const cli = cac('agenthooks').help().option('-v, --version', 'Print the version');
  for (const register of commands) register(cli);
  try {
    cli.parse(['', '', ...shieldText(args)], { run: false });
    if (cli.options.help) return 0;
    cli.args = restoreText(cli.args);
    cli.options = restoreText(cli.options);
    if (cli.matchedCommand) return (await cli.runMatchedCommand()) ?? 0;
    if (cli.options.version) writeStdout(`agenthooks ${getVersion()}\n`);
    else if (args.length === 0) cli.outputHelp();
    else
      throw unknownCommand(
        args[0] ?? '',
        cli.commands.map(({ name }) => name),
      );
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

function unknownCommand(typed: string, names: string[]): Error {
  const meant = suggest(typed, names);
  return usageError(`unknown command "${typed}".${meant ? ` Did you mean "${meant}"?` : ''}`);
}
