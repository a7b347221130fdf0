import { dirname } from 'node:path';
import type { SyntaxNode, Word } from 'unbash';
import { inspect } from '../programs/disk.ts';
import { joinPath } from '../programs/words.ts';
import { expandText } from './expand-word.ts';
import type { Scope } from './scope.ts';

/**
 * How a test such as `[ ! -f x ]` comes out, where the file exists and the script has left it alone. A file that is
 * missing says nothing, since any earlier program may make it.
 */
export function predictFileTest(node: SyntaxNode | undefined, scope: Scope): boolean | undefined {
  switch (node?.type) {
    case 'CompoundList':
      return node.commands.length === 1 ? predictFileTest(node.commands[0]?.command, scope) : undefined;
    case 'TestCommand':
      return predictFileTest(node.expression, scope);
    case 'TestNot':
      return node.negations.length === 1 && predictFileTest(node.operand, scope) ? false : undefined;
    case 'TestUnary':
      return isPresent(node.operator, node.operand, scope) || undefined;
    case 'Command': {
      const words = node.args.filter((word): word is Word => word.type === 'Word' && word.text !== ']');
      const isNegated = words[0]?.text === '!';
      const [operator, operand, extra] = words.slice(isNegated ? 1 : 0);
      const isTest = /^(?:test|\[)$/.test(node.name?.text ?? '') && operator && operand && !extra;
      return isTest && isPresent(operator.text, operand, scope) ? !isNegated : undefined;
    }
    default:
      return undefined;
  }
}

function isPresent(operator: string, operand: Word, scope: Scope): boolean {
  if (!/^-[efd]$/.test(operator) || /[(`]/.test(operand.text)) return false;
  const word = expandText(operand, scope);
  const path = joinPath(scope.cwd, word);
  const found = word === '' ? undefined : inspect(path);
  if (!found || (operator !== '-e' && found.isDirectory() !== (operator === '-d'))) return false;
  const isChanged = (each: string): boolean =>
    scope.walk.changed.has(each) || (each !== '/' && isChanged(dirname(each)));
  return !isChanged(path);
}
