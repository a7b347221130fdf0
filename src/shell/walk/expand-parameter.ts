import type { ParameterExpansionPart, Word } from 'unbash';
import { hasWildcard, matchesGlob, unescapeGlob } from '../../system/glob.ts';
import { isKnown } from '../programs/words.ts';
import { dropMarks, toText } from './marks.ts';
import { readVariable, type Scope } from './scope.ts';

const longestTrimmed = 300;

/** The values of a `${…}`, or undefined if they cannot be worked out. A string is a default's pattern, from `toPattern`. */
export function expandParameter(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  scope: Scope,
  toPattern: (word: Word) => string,
): string[] | string | undefined {
  const all = prefix ? undefined : readVariable(scope, parameter);
  const isWhole = /^[@*]$/.test(index?.text ?? parameter);
  const position = Number(index?.text ?? 0);
  const values = isWhole ? all : position >= 0 ? all?.slice(position, position + 1) : undefined;
  if (!operation) return values;
  const pattern = 'operand' in operation && operation.operand ? toPattern(operation.operand) : '';

  if (operation.type === 'Default') {
    const { operator } = operation;
    const isSet = values !== undefined && (operator.startsWith(':') ? values.join('') !== '' : values.length > 0);
    if (operator.endsWith('?')) return isSet ? values : undefined;
    if (operator.endsWith('+')) return values && (isSet ? pattern : ['']);
    // A variable that the script does not set is most likely unset, which is why it has a default.
    if (!isSet && operator.endsWith('=')) scope.variables.set(parameter, [toText(pattern)]);
    return isSet ? values : pattern;
  }
  if (operation.type === 'Replace') {
    const [from, to] = [dropMarks(toPattern(operation.pattern)), toText(toPattern(operation.replacement))];
    if (hasWildcard(from) || !/^\/+$/.test(operation.operator) || !values?.every(isShort) || !isShort(from))
      return undefined;
    return values.map((value) =>
      value[operation.operator === '/' ? 'replace' : 'replaceAll'](unescapeGlob(from), () => to),
    );
  }
  if (operation.type !== 'Remove' || !values?.every(isShort) || !isShort(pattern)) return undefined;
  return values.map((value) => trim(value, dropMarks(pattern), operation.operator));
}

function isShort(text: string): boolean {
  return isKnown(text) && text.length <= longestTrimmed;
}

function trim(value: string, pattern: string, operator: string): string {
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === '##' || operator === '%') cuts.reverse();
  return operator.startsWith('#')
    ? value.slice(cuts.find((cut) => matchesGlob(pattern, value.slice(0, cut))))
    : value.slice(
        0,
        cuts.find((cut) => matchesGlob(pattern, value.slice(cut))),
      );
}
