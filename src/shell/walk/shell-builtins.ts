// The commands that change the shell itself: its directory, its variables and its options.
import { basename } from 'node:path';
import type { Assignment } from 'unbash';
import { inspect } from '../programs/disk.ts';
import { type ProgramCall, readOptions } from '../programs/program-call.ts';
import { addPlaceholder, isKnown, joinPath, UNKNOWN } from '../programs/words.ts';
import { expandText, expandWord } from './expand-word.ts';
import { readVariable, type Scope } from './scope.ts';

export function assign({ name, value, append, index }: Assignment, scope: Scope): void {
  const before = (append && readVariable(scope, name)) || [];
  const values =
    value.type === 'Word'
      ? [(before[0] ?? '') + expandText(value, scope)]
      : [...before, ...value.elements.flatMap((word) => expandWord(word, scope))];
  scope.variables.set(name, index ? [UNKNOWN] : values);
  if (scope.options.has('-a')) scope.exported.add(name);
}

/** Sets the variables that words such as `A=1` give, and perhaps exports those and the ones named alone. */
export function declare(words: string[], scope: Scope, isExported: boolean): void {
  for (const word of words) {
    const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name && value !== undefined) scope.variables.set(name, [value]);
    if (name && isExported) scope.exported.add(name);
  }
}

export function unset(names: string[], scope: Scope): void {
  for (const name of names) {
    scope.variables.set(name, undefined);
    scope.exported.add(name);
  }
}

export function runBuiltin({ program, args, input }: ProgramCall, scope: Scope): void {
  if (
    !/^(?:cd|pushd|popd|export|declare|typeset|local|readonly|unset|read|mapfile|readarray|shift|set|shopt|exit)$/.test(
      program,
    )
  )
    return;
  const { operands, flags, has } = readOptions(args, /^(?:read|mapfile|readarray)$/.test(program) ? '-d -p -n -u' : '');
  const [first] = operands;
  switch (program) {
    case 'pushd':
    case 'cd': {
      if (program === 'pushd') scope.directories = [...scope.directories, scope.cwd];
      const implied = readVariable(scope, first ? 'OLDPWD' : 'HOME')?.[0] ?? UNKNOWN;
      changeDirectory(scope, first === undefined || first === '-' ? implied : first);
      break;
    }
    case 'popd':
      changeDirectory(scope, scope.directories.at(-1) ?? '.');
      scope.directories = scope.directories.slice(0, -1);
      break;
    case 'unset':
      if (!has('-f')) unset(operands, scope);
      break;
    case 'read': {
      const line = (input.split('\n', 1)[0] as string).trim() || UNKNOWN;
      const fields = isKnown(line) ? line.split(/\s+/) : operands.map(() => line);
      for (const [index, name] of operands.entries()) {
        const text =
          operands.length === 1
            ? line
            : fields.slice(index, index < operands.length - 1 ? index + 1 : undefined).join(' ');
        const value = text.replaceAll(UNKNOWN, () => addPlaceholder(scope.words, { written: `$${name}` }));
        scope.variables.set(name, [value]);
        scope.words.matched.add(value);
      }
      break;
    }
    case 'mapfile':
    case 'readarray':
      scope.variables.set(first ?? 'MAPFILE', input.split('\n').filter(Boolean));
      break;
    case 'shift':
      if (scope.variables.has('@')) scope.variables.set('@', scope.variables.get('@')?.slice(Number(first ?? 1)));
      break;
    case 'shopt':
      for (const name of operands) scope.options[has('-s') ? 'add' : 'delete'](name);
      break;
    case 'set':
      if (args[0] === '--') scope.variables.set('@', operands);
      // In fish, `set -x NAME value`.
      else if (first && operands.length > 1 && /^\w+$/.test(first) && !has('-o')) {
        scope.variables.set(first, operands.slice(1));
        if (has('-x --export')) scope.exported.add(first);
      } else {
        for (const { name } of flags) scope.options.add(name);
        for (const word of operands) scope.options.delete(word.replace('+', '-'));
      }
      break;
    case 'exit':
      scope.hasExited = true;
      break;
    default:
      if (program === 'local') scope.locals = [...scope.locals, ...operands.map((word) => word.replace(/=.*/s, ''))];
      declare(operands, scope, program === 'export' ? !has('-n') : has('-x'));
  }
}

function changeDirectory(scope: Scope, word: string): void {
  const target = joinPath(scope.cwd, word);
  const name = basename(target);
  // An earlier command that names the directory, such as `mkdir` or `git clone`, may well have made it.
  const isMade = (): boolean =>
    scope.walk.steps.slice(-100, -1).some(({ args }) => args.some((arg) => arg.includes(name)));
  if (isKnown(target) && !inspect(target) && !scope.options.has('-e') && !isMade()) scope.strandedIn ??= scope.cwd;
  scope.variables.set('OLDPWD', [scope.cwd]);
  scope.cwd = target;
}
