// The commands that run git without its hooks, or take the hooks away.
import type { Step, Variable } from '../../../shell/effects/step.ts';
import { type Arguments, readArguments } from '../../../shell/read-arguments.ts';
import { hasFlag } from '../../../shell/read-option.ts';

const toSet = (words: string): Set<string> => new Set(words.split(' '));

// The subcommands that fire no hook that can refuse. Any other may, and so may an alias.
const gatelessSubcommands = toSet(
  'add blame branch cat-file checkout clone config diff fetch grep help init log ls-files remote reset restore ' +
    'rev-list rev-parse show stash status submodule switch tag update-index worktree write-tree',
);
const installSubcommands = toSet('install ci i add update upgrade rebuild dedupe prune');
const hookSetting = /^(core\.hookspath|hook\..*)(=|$)/i;

/** For each variable, the values that switch hooks off. */
const switches = new Map([
  ['AGENTHOOKS', /^0$/],
  ['AGENTHOOKS_SKIP', /./],
  ['HUSKY', /^0$/],
  ['HUSKY_SKIP_HOOKS', /^(1|true)$/],
  ['LEFTHOOK', /^(0|false)$/],
  ['LEFTHOOK_EXCLUDE', /./],
  ['PREK_SKIP', /./],
  ['SKIP_SIMPLE_GIT_HOOKS', /^1$/],
  ['OVERCOMMIT_DISABLE', /^1$/],
]);

/** These have other uses, so they count only on git itself. */
const gitSwitches = new Map([
  ['SKIP', /./],
  ['AGENTHOOKS_RUNNING', /./],
  ['AGENTHOOKS_DISPATCH', /./],
  ['GIT_CONFIG_PARAMETERS', /core\.hookspath/i],
]);

/** What in this step skips or switches off hooks, in a few words. */
export function findSkip(step: Step): string | undefined {
  if (step.program === 'agenthooks') return findUnapprovedChange(step) ?? findSwitch(step, switches);
  if (step.args.includes('--no-commit-hooks') && /^(npm|pnpm|yarn|lerna)$/.test(step.program))
    return '`--no-commit-hooks`';
  if (step.program !== 'git') return mayReachGit(step) ? findSwitch(step, switches) : undefined;
  const given = readArguments(step);
  const [subcommand = 'help'] = given.operands;
  if (subcommand === 'config') return changesHookSetting(given) ? "Changing git's hook settings" : undefined;
  if (gatelessSubcommands.has(subcommand)) return undefined;
  if (skipsVerification(given)) return '`--no-verify`';
  return overridesHookSetting(step, given)
    ? "Changing git's hook settings"
    : (findSwitch(step, switches) ?? findSwitch(step, gitSwitches));
}

function skipsVerification({ operands: [subcommand], flags }: Arguments): boolean {
  const hasShortForm = subcommand === 'commit' || subcommand === 'am';
  const isSkip = (name: string): boolean =>
    (name.length >= '--no-veri'.length && '--no-verify'.startsWith(name)) || (hasShortForm && name === '-n');
  const last = flags.findLast(({ name }) => isSkip(name) || name === '--verify');
  return last !== undefined && isSkip(last.name);
}

function overridesHookSetting({ variables }: Step, { globalFlags }: Arguments): boolean {
  const overrides = [
    ...globalFlags.filter(({ name }) => name === '-c' || name === '--config-env'),
    ...[...variables].flatMap(([name, variable]) => (name.startsWith('GIT_CONFIG_KEY_') ? [variable] : [])),
  ];
  return overrides.some((each) => typeof each === 'object' && hookSetting.test(each.value ?? ''));
}

function changesHookSetting({ operands, flags }: Arguments): boolean {
  const index = operands.findIndex((word) => hookSetting.test(word));
  if (index < 0 || operands[1] === 'get' || flags.some(({ name }) => name.startsWith('--get'))) return false;
  return index < operands.length - 1 || operands[1] === 'unset' || flags.some(({ name }) => name.startsWith('--unset'));
}

function findUnapprovedChange(step: Step): string | undefined {
  const given = readArguments(step);
  const [subcommand] = given.operands;
  if (hasFlag(given, '--help', '-h', '--dry-run', '--check')) return undefined;
  if (subcommand === 'uninstall') return '`agenthooks uninstall`';
  return subcommand === 'install' && hasFlag(given, '--yes') ? '`agenthooks install --yes`' : undefined;
}

/**
 * Whether a program that is given variables may run git, as a script or a release tool does. An install does not count:
 * it gets `HUSKY=0` only so that it sets up no hooks.
 */
function mayReachGit(step: Step): boolean {
  if (step.variables.size === 0 || step.effects.length > 0) return false;
  if (/^(env|sudo|cross-env|(ba|z|da)?sh|cd|echo|printf|docker|podman)$/.test(step.program)) return false;
  const [subcommand] = readArguments(step).operands;
  return !/^(npm|pnpm|yarn|bun)$/.test(step.program) || !installSubcommands.has(subcommand ?? 'install');
}

function findSwitch({ variables }: Step, table: ReadonlyMap<string, RegExp>): string | undefined {
  const isOff = (variable: Variable, values: RegExp | undefined): boolean =>
    values !== undefined && variable !== 'unset' && (variable === 'unknown' || values.test(variable.value));
  const [name] = [...variables].find(([name, variable]) => isOff(variable, table.get(name))) ?? [];
  return name && `The variable ${name}`;
}
