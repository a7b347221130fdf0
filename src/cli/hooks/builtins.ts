import { builtins } from '../../builtins/table.ts';
import { type Builtin, findBuiltin } from '../../config/builtin.ts';
import { offerSuggestion } from '../../config/suggest.ts';
import { usageError } from '../../system/errors.ts';
import { alignColumns } from '../shared/columns.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';

export const registerBuiltins: RegisterCommand = (cli) => {
  withJsonOption(cli.command('builtins [name]', 'List the hooks that `use` can name, or show one in full'))
    .example('  agenthooks builtins protect-work')
    .action((name: string | undefined, options: JsonOption) => (name ? show(name, options) : list(options)));
};

function list(options: JsonOption): void {
  const entries = Object.entries(builtins);
  const lines = alignColumns(entries.map(([name, { summary }]) => [name, summary]));
  printResult(
    options,
    entries.map(([name, builtin]) => describe(name, builtin)),
    lines,
  );
}

function show(name: string, options: JsonOption): void {
  const builtin = findBuiltin(builtins, name);
  if (!builtin) throw usageError(`there is no built-in hook "${name}".${offerSuggestion(name, Object.keys(builtins))}`);
  const settings = Object.entries(builtin.options).map(
    ([key, option]) =>
      `      ${'default' in option ? `${key}: ${JSON.stringify(option.default)}` : `# ${key}: [<glob>]`}  # ${option.description}`,
  );
  const hasDefaults = Object.values(builtin.options).some((option) => 'default' in option);
  const { files, run, builtinTool } = builtin.settings;
  printResult(options, describe(name, builtin), [
    `# ${builtin.summary}.`,
    `use: [${name}]`,
    '',
    '# These are its defaults. Give only the keys that you change.',
    'hooks:',
    `  ${name}:`,
    `    on: [${builtin.settings.on.join(', ')}]`,
    ...(files ? [`    files: ${JSON.stringify(files.patterns)}`] : []),
    ...(builtinTool ? [`    # run: ${run}`] : []),
    ...(settings.length > 0 ? [`    ${hasDefaults ? '' : '# '}with:`, ...settings] : []),
  ]);
}

function describe(name: string, { summary, settings, options }: Builtin) {
  return { name, summary, on: settings.on, files: settings.files?.patterns, run: settings.run, with: options };
}
