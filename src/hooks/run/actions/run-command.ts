import type { ConfiguredHook } from '../../../config/config.ts';
import { readBranch, readHeadCommit } from '../../../git/repository/history.ts';
import { type Selection, type Target, takesFiles } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { applyVerdictText, combineResults, runInTargets } from '../results/combine-results.ts';
import { redirectToolPaths } from '../tools/borrow-tools.ts';
import { expandPlaceholders } from './expand-placeholders.ts';
import { createHookRunner } from './hook-process.ts';
import { createBatchRunner } from './run-batches.ts';

export interface Command {
  script: string;
  /** Over the hook's environment. It holds the placeholders' values. */
  env: NodeJS.ProcessEnv;
  input: string | Uint8Array;
  /** Without `{files}`, `$1` is git's argument, as in a hook script. */
  args: readonly string[];
}

export function prepareCommand(source: string, { files }: Selection, context: RunContext): Command {
  const { script, variables } = expandPlaceholders(source);
  const env = Object.fromEntries([...variables].map(([name, variable]) => [variable, readValue(name, context)]));
  const input = context.stdin ?? `${JSON.stringify({ ...context.event, files })}\n`;
  return { script, env, input, args: context.args ?? [] };
}

/**
 * The variables that ask a tool for colour, which it would drop on seeing our pipe. A command that reads or saves some
 * output gets none, since the codes would change its result. Nor does one whose colour is settled already.
 */
function askForColor(script: string, { env, output }: ConfiguredHook, context: RunContext): NodeJS.ProcessEnv {
  const wanted = { FORCE_COLOR: '1', CARGO_TERM_COLOR: 'always' };
  const isSettled = ['NO_COLOR', ...Object.keys(wanted)].some((name) => env?.[name] ?? context.env[name]);
  const takesOutput = output === 'json' || /[|`>]|[$<]\(/.test(script.replace(/\|\||>&\d/g, ''));
  return isSettled || takesOutput ? {} : wanted;
}

export function runCommand(command: Command, selection: Selection, context: RunContext): Promise<ActionResult> {
  const run = createCommandRunner(selection.hook, context);
  return runInTargets(selection, context, (target) => run(command, target));
}

/** Gives the function that runs a command in one of a hook's directories. All its runs share the hook's timeout. */
export function createCommandRunner(
  hook: ConfiguredHook,
  context: RunContext,
): (command: Command, target: Target) => Promise<ActionResult> {
  const start = createHookRunner(hook, context);
  const runBatches = createBatchRunner(hook);
  const verdictOn = hook.output === 'json' ? 'stdout' : undefined;
  return async (command, target) => {
    const { input } = command;
    const env = { ...(context.showsColor && askForColor(command.script, hook, context)), ...command.env };
    const script = redirectToolPaths(command.script, {
      hook,
      workspace: context.workspace,
      directory: target.directory,
    });
    const runWith = async (args: readonly string[]): Promise<ActionResult> => {
      const request = { program: '/bin/sh', args: ['-c', script, hook.name, ...args], input, env, verdictOn } as const;
      const result = await start({ ...request, directory: target.directory });
      return verdictOn ? applyVerdictText(result) : result;
    };
    return combineResults(takesFiles(hook) ? await runBatches(target.files, runWith) : [await runWith(command.args)]);
  };
}

function readValue(name: string, { args, commit, branch, workspace }: RunContext): string {
  if (name === 'commit') return commit ?? readHeadCommit(workspace.root);
  return name === 'branch' ? (branch ?? readBranch(workspace.root)) : (args?.[Number(name) - 1] ?? '');
}
