import { join } from 'node:path';
import { configNames } from '../../config/config-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { applyInit } from '../../install/init/apply-init.ts';
import { planInit } from '../../install/init/plan-init.ts';
import { actionOf } from '../../install/plan.ts';
import { pathExists } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { describeChange, type InitReport, revealInvisible } from './plan-report.ts';

interface InitOptions extends JsonOption {
  convert?: boolean;
  dryRun?: boolean;
}

export const registerInit: RegisterCommand = (cli) => {
  withJsonOption(cli.command('init', 'Write a starter config, beside any other hook tool'))
    .option('--convert', 'Move the hooks of lefthook, husky and lint-staged into the config')
    .option('--dry-run', 'Show the config and what would change')
    .example('  agenthooks init')
    .example('  agenthooks init --convert --dry-run')
    .action(async (options: InitOptions) => {
      const { value, lines, isChange } = await initialize(findCurrentWorkspace(), !options.dryRun, options.convert);
      const closing =
        options.dryRun || !isChange
          ? 'Nothing was changed.'
          : 'None of these hooks runs until you run `agenthooks install`.';
      printResult(options, value, [...lines, closing]);
    });
};

export async function initialize(
  workspace: Workspace,
  applied: boolean,
  convert = false,
): Promise<InitReport & { isChange: boolean }> {
  const existing = configNames.repository.map((name) => join(workspace.root, name)).find(pathExists);
  if (existing && !convert)
    throw new Error(
      `${displayPath(existing)} exists already, and is left as it is. Run \`agenthooks install\` to use it.`,
    );
  const { files: planned, ...plan } = await planInit(workspace, convert, existing);
  const kept = applied ? applyInit(workspace, planned) : undefined;
  const files = planned.map((file) => ({ action: actionOf(file), path: file.path }));
  const list = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`${label}: ${items.join(', ')}`] : [];
  const lines = [
    ...(applied ? [] : plan.config.split('\n')),
    ...files.map((file) => describeChange(file, applied)),
    ...list('Agents', plan.providers),
    ...list('Hooks', plan.hooks),
    ...list("Left as they are, with git's events", plan.beside),
    ...list('Converted', plan.converted),
    ...(kept ? [`The old files are kept in ${displayPath(kept)}`] : []),
    ...(plan.leftovers.length > 0 ? ['Not carried over, and left to run as before:'] : []),
    ...plan.leftovers.map(({ source, reason }) => `  ${source} (${reason})`),
    ...plan.notes,
  ];
  return { value: { applied, ...plan, files, kept }, lines: lines.map(revealInvisible), isChange: files.length > 0 };
}
