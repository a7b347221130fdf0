import { builtins } from '../../builtins/table.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import { type ConfigOnDisk, readConfig } from '../../config/config-on-disk.ts';
import type { Example } from '../../config/examples.ts';
import { offerSuggestion } from '../../config/suggest.ts';
import { openTerminal } from '../../hooks/report/terminal.ts';
import { providers } from '../../providers/table.ts';
import { usageError } from '../../system/errors.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { type HookReport, renderReport, reportExample } from './report.ts';
import { tryExample } from './try-example.ts';

const advice = 'Give a guard some, as in: examples: { denies: [git push -f], allows: [git push] }';

export const registerTest: RegisterCommand = (cli) => {
  withJsonOption(cli.command('test [...hooks]', "Try each hook's examples, from the config as it stands"))
    .example('  agenthooks test')
    .example('  agenthooks test no-force-push')
    .action(test);
};

async function test(names: string[], options: JsonOption): Promise<number> {
  const workspace = findCurrentWorkspace();
  const config = readConfig(workspace, providers, builtins);
  for (const name of names) checkName(config, name);
  const hooks = config.hooks.filter(
    (hook) => listExamples(config, hook).length > 0 && (names.length === 0 || names.includes(hook.name)),
  );
  const skipped = names.length > 0 ? [] : listTurnedOff(config);
  // A hook that reads these, or starts agenthooks, is to answer as it does when hooks are on.
  for (const name of ['AGENTHOOKS', 'AGENTHOOKS_SKIP']) delete process.env[name];
  const reports: HookReport[] = [];
  await whileInterruptible(async (signal) => {
    for (const hook of hooks) {
      const tried: HookReport['tried'] = [];
      for (const example of listExamples(config, hook)) {
        tried.push({ example, result: await tryExample(hook, example, workspace, signal) });
        if (signal.aborted) throw new Error('the test was interrupted.');
      }
      reports.push({ hook, tried });
    }
  });
  const examples = reports.flatMap(({ hook, tried }) => tried.map((each) => reportExample(hook, each)));
  const passed = examples.every((example) => example.passed);
  printResult(
    options,
    { passed, examples, skipped },
    hooks.length + skipped.length > 0
      ? renderReport(openTerminal('stdout'), reports, skipped)
      : [`No hook has examples. ${advice}`],
  );
  return passed ? 0 : 1;
}

/** The local file's examples replace the team's, as any other key does. */
function listExamples({ sources: { user, local, repository } }: ConfigOnDisk, hook: ConfiguredHook): Example[] {
  const sources = hook.layer === 'user' ? [user] : [local, repository];
  return sources.map((source) => source?.examples.get(hook.name)).find(Boolean) ?? [];
}

function listTurnedOff({ sources, hooks }: ConfigOnDisk): string[] {
  const names = new Set(Object.values(sources).flatMap(({ examples }) => [...examples.keys()]));
  return [...names].filter((name) => !hooks.some((hook) => hook.name === name));
}

/** Throws unless the name has examples to try, so that a slip does not pass for a success. */
function checkName(config: ConfigOnDisk, name: string): void {
  const named = config.hooks.filter((hook) => hook.name === name);
  if (named.some((hook) => listExamples(config, hook).length > 0)) return;
  if (named.length > 0) throw new Error(`${name} has no examples. ${advice}`);
  if (listTurnedOff(config).includes(name)) throw new Error(`${name} has "skip: true", so it cannot be tested.`);
  const names = config.hooks.map((hook) => hook.name);
  throw usageError(`there is no hook "${name}".${offerSuggestion(name, names)}`);
}
