// One simple command: its step, and the steps of whatever it runs in its turn.
import type { Command } from 'unbash';
import type { FileEffect, Step, Variable } from '../effects/step.ts';
import { readSmallFile } from '../programs/disk.ts';
import { readFd } from '../programs/fd.ts';
import { type FindAction, readFind } from '../programs/find.ts';
import { listInlineCommands } from '../programs/inline-code.ts';
import { enterSubcommand, listEffects } from '../programs/list-effects.ts';
import { predictProgramOutput } from '../programs/predict-output.ts';
import { type ProgramCall, readOptions } from '../programs/program-call.ts';
import { affect, isKnown, isTemporary, joinPath, showWord, UNKNOWN } from '../programs/words.ts';
import { toSimpleCommand } from '../simple-command.ts';
import { NESTING_LIMIT, PastLimit } from '../syntax/parse-script.ts';
import { getValueOptions } from '../syntax/programs.ts';
import { unwrapCommand } from '../syntax/unwrap-command.ts';
import { expandWord } from './expand-word.ts';
import { filterReads, hideReads, showsNoInput } from './filter-reads.ts';
import { applyRedirections } from './redirect.ts';
import { fork, type Scope, spend } from './scope.ts';
import { assign, declare, runBuiltin, unset } from './shell-builtins.ts';

/** Wrappers whose command runs in the shell itself. */
const sameShell = /^(?:eval|builtin|command|time|source|\.|and|or|not|begin|noglob|nocorrect)$/;

export function runCommand(node: Command, scope: Scope, inherited: string): string {
  const { steps } = scope.walk;
  const start = steps.length;
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) => {
    if (word.type === 'Word') return expandWord(word, scope);
    assign(word, scope);
    return word.value.type === 'Word' ? `${word.name}=${scope.variables.get(word.name)?.[0]}` : word.name;
  });
  // `export $(cat .env)` takes settings, and shows none.
  if (/^(?:export|env|eval|source|\.)$/.test(words[0] ?? '')) hideReads(steps.slice(start));
  const { input, effects, output } = applyRedirections(node.redirects, scope, inherited);
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const own = words.length > 0 && assignments.length > 0 && words[0] !== 'read' ? fork(scope) : scope;
  for (const assignment of assignments) {
    assign(assignment, own);
    if (own !== scope) own.exported.add(assignment.name);
  }
  if (words.length === 0 && effects.length === 0) return '';
  const first = steps.length;
  const printed = runWords(words, own, input, effects);
  if (own !== scope) scope.cwd = own.cwd;
  const step = steps[first] as Step;
  const keepsCopy = step.effects.some(({ kind }) => kind !== 'read');
  if (showsNoInput(step) || (output === '/dev/null' && !keepsCopy && step.program !== 'curl')) hideReads([step]);
  else if (!keepsCopy) filterReads([step]);
  return output === undefined ? printed : '';
}

/** Adds the step of a command whose words are expanded, and gives its output. */
export function runWords(words: string[], scope: Scope, input: string, redirected: FileEffect[] = []): string {
  const { walk } = scope;
  if (scope.depth > walk.maxDepth) throw new PastLimit(NESTING_LIMIT);
  spend(walk, 5 + scope.exported.size);
  const outer: ProgramCall = { ...toSimpleCommand(words), words: scope.words, cwd: scope.cwd, input };
  const body = scope.functions.get(words[0] ?? '');
  const call = enterSubcommand(outer);
  const step = describeStep(outer, scope, [...(body ? [] : listEffects(call)), ...redirected]);
  walk.steps.push(step);
  for (const { kind, path } of step.effects) if (kind !== 'read' && kind !== 'load') walk.changed.add(path);

  if (body) {
    const inner = fork(scope, { depth: scope.depth + 1, locals: ['@'] });
    // A function that calls itself is walked once.
    inner.functions.delete(words[0] as string);
    inner.variables.set('@', outer.args);
    const printed = walk.visit(body, inner, input);
    scope.cwd = inner.cwd;
    for (const [name, value] of inner.variables) if (!inner.locals.includes(name)) scope.variables.set(name, value);
    for (const name of inner.exported) scope.exported.add(name);
    return printed;
  }
  runBuiltin(call, scope);
  if (call.program === 'find') return runFind(readFind(call), call, scope, step);
  if (/^fd(?:find)?$/.test(call.program)) return runFind(readFd(call), call, scope, step);
  const wrapped = [...unwrapCommand(outer, input), ...listInlineCommands(call)];
  if (wrapped.length > 0) return wrapped.map((inner) => runWrapped(outer, inner, scope)).join('\n');
  if (call.program === 'xargs') return input;
  return scope.isCaptured ? predictProgramOutput(call, (path) => walk.changed.has(path)) : '';
}

function describeStep({ program, args, words, cwd }: ProgramCall, scope: Scope, effects: FileEffect[]): Step {
  const variables = [...scope.exported].map((name): [string, Variable] => {
    const value = scope.variables.has(name) ? scope.variables.get(name)?.join(' ') : UNKNOWN;
    return [name, value === undefined ? 'unset' : isKnown(value) ? { value } : 'unknown'];
  });
  return {
    program: showWord(words, program),
    args: args.map((word) => showWord(words, word)),
    unknownArgs: new Set(args.flatMap((word, index) => (isKnown(word) ? [] : index))),
    cwd: isKnown(cwd) ? cwd : undefined,
    ...(isTemporary(words, cwd) && { isInTemporary: true }),
    variables: new Map(variables),
    isBackground: scope.isBackground === true,
    effects,
  };
}

function runFind(actions: FindAction[], call: ProgramCall, scope: Scope, step: Step): string {
  const printed = actions.flatMap(({ name, command, files }) => {
    if (name === '-delete')
      step.effects.push(
        ...files
          .flatMap((word) => affect(call, 'delete', word))
          .map((effect) => ({ below: {}, ...effect, isMatched: true })),
      );
    if (name !== '-exec') return name === '-print' ? files : [];
    const inner = fork(scope, { depth: scope.depth + 1 });
    return files.map((file) =>
      runWords(
        command.map((word) => word.replaceAll('{}', () => file)),
        inner,
        '',
      ),
    );
  });
  return printed.join('\n');
}

function runWrapped({ program, args, input }: ProgramCall, wrapped: string[] | string, outer: Scope): string {
  const scope = sameShell.test(program) ? outer : fork(outer);
  scope.depth++;
  let printed: string;
  if (typeof wrapped === 'string') {
    if (scope !== outer && program !== 'trap') {
      for (const name of scope.variables.keys()) if (!scope.exported.has(name)) scope.variables.delete(name);
      const [name = program, ...parameters] = args.includes(wrapped) ? args.slice(args.indexOf(wrapped) + 1) : [];
      scope.variables.set('0', [name]).set('@', parameters);
    }
    printed = scope.walk.visitText(wrapped, scope, wrapped === input ? '' : input);
  } else {
    const { operands, has, values } = readOptions(args.slice(0, -wrapped.length), getValueOptions(program).join(' '));
    declare(
      operands.filter((word) => word.includes('=')),
      scope,
      true,
    );
    if (program === 'env' && (has('-i --ignore-environment') || operands.includes('-')))
      unset(
        [...outer.exported].filter((name) => !operands.some((word) => word.startsWith(`${name}=`))),
        scope,
      );
    if (program === 'env') unset(values('-u --unset'), scope);
    if (program === 'setsid') scope.isBackground = true;
    scope.cwd = values(program === 'sudo' ? '-D --chdir' : '-C --chdir --dir --directory --cwd').reduce(
      joinPath,
      scope.cwd,
    );
    printed =
      program === 'xargs' || program === 'parallel'
        ? (program === 'xargs' ? runXargs : runParallel)(args.slice(0, -wrapped.length), wrapped, scope, input)
        : runWords(wrapped, scope, input);
  }
  scope.depth--;
  return printed;
}

/** As `xargs -I{}`, where the items may follow `:::` and the command may be one quoted script. */
function runParallel(options: string[], words: string[], scope: Scope, input: string): string {
  const end = words.includes(':::') ? words.indexOf(':::') : words.length;
  const given = words.slice(0, end).flatMap((word) => (end === 1 ? word.split(' ') : word));
  const marker = readOptions(options, getValueOptions('parallel').join(' ')).values('-I')[0] ?? '{}';
  const command = given.some((word) => word.includes(marker)) ? given : [...given, marker];
  return runXargs(['-I', marker], command, scope, end < words.length ? words.slice(end + 1).join('\n') : input);
}

function runXargs(options: string[], command: string[], scope: Scope, input: string): string {
  const { has, values } = readOptions(options, getValueOptions('xargs').join(' '));
  const [file] = values('-a --arg-file');
  const text = file ? (readSmallFile(joinPath(scope.cwd, file)) ?? UNKNOWN) : input;
  const marker = values('-I -J')[0] ?? (has('-i --replace') ? '{}' : undefined);
  const items = text.split(marker || has('-0 -d --null') ? /[\n\0]/ : /\s+/).filter(Boolean);
  spend(scope.walk, items.length);
  for (const item of items) scope.words.matched.add(item);
  if (!marker) return runWords([...command, ...items], scope, '');
  const runOn = (item: string): string =>
    runWords(
      command.map((word) => word.replaceAll(marker, () => item)),
      scope,
      '',
    );
  return (items.length > 0 ? items : [UNKNOWN]).map(runOn).join('\n');
}
