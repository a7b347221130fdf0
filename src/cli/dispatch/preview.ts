import { describePlan } from '../../dispatch/run/agent-details.ts';
import { resolveLaunchCommand } from '../../dispatch/run/launch-command.ts';
import type { LaunchPlan } from '../../dispatch/types.ts';
import { quoteIfNeeded } from '../../system/text.ts';
import { type JsonOption, printResult } from '../shared/command.ts';

/** Prints what a dispatch would run. Variables are named without their values, which may be secrets. */
export function printPreview(plan: LaunchPlan, options: JsonOption): void {
  const { program, args, env } = resolveLaunchCommand(plan, '<job id>');
  const { directory, roots, warnings, resolvedPrompt } = plan;
  const variables = Object.keys(env).sort();
  const words = args.map(quoteIfNeeded);
  const rows = [
    ['Program', program],
    ['Arguments', words.join(' ')],
    ['Directory', `${directory}${plan.readOnly ? ' (read-only)' : ''}`],
    ['Variables', variables.join(' ')],
    ...roots.map((root) => ['Root', root]),
    ...warnings.map((warning) => ['Warning', warning]),
    ['Prompt', resolvedPrompt],
  ];
  const lines = rows.map(([name = '', value = '']) => name.padEnd(11) + value.replaceAll('\n', '\n'.padEnd(12)));
  printResult(options, { program, args, variables, roots, ...describePlan(plan) }, lines);
}
