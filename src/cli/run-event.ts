import { describeUnknownEvent, listEventNames } from '../config/catalog.ts';
import { readConfig } from '../config/read-config.ts';
import { git, splitOnNul } from '../git/run-git.ts';
import { runHooks } from '../hooks/run-hooks.ts';
import { selectHooks } from '../hooks/select-hooks.ts';
import { dropSwitchedOff } from '../hooks/switches.ts';
import type { HookEvent } from '../protocol/event.ts';
import { providers } from '../providers/table.ts';
import { usageError } from '../system/errors.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from './command.ts';
import { findCurrentWorkspace } from './current-workspace.ts';

export const registerRunEvent: RegisterCommand = (cli) => {
  withJsonOption(cli.command('run <event>', "Run an event's hooks, from the config as it stands")).action(runEvent);
};

async function runEvent(name: string, options: JsonOption): Promise<number> {
  if (!listEventNames(providers).includes(name)) throw usageError(describeUnknownEvent(name, providers));
  const workspace = findCurrentWorkspace();
  const { root } = workspace;
  const { hooks } = readConfig(workspace, providers);
  const event: HookEvent = {
    provider: 'manual',
    event: name,
    native: name,
    session: { id: '' },
    cwd: root,
    root,
    files: [],
    raw: {},
  };
  const listStaged = (): string[] =>
    splitOnNul(git(['diff', '--cached', '--name-only', '-z', '--diff-filter=d'], { cwd: root }));
  const selections = selectHooks(dropSwitchedOff(hooks, workspace), event, () => ({
    files: listStaged(),
    deleted: [],
  }));
  const results = await runHooks(selections, { event, workspace, env: process.env });
  printResult(
    options,
    results,
    results.map(({ hook, status, output }) => `${hook.name} ${status}\n${output}`),
  );
  return results.every(({ status }) => status === 'passed') ? 0 : 1;
}
