import type { Redirection } from 'unbash';
import type { FileEffect } from '../effects/step.ts';
import { readSmallFile } from '../programs/disk.ts';
import { affect, joinPath, UNKNOWN } from '../programs/words.ts';
import { MAY_SUBSTITUTE } from '../syntax/parse-script.ts';
import { expandDocument, expandText, expandWord, substitute } from './expand-word.ts';
import type { Scope } from './scope.ts';

export interface Redirected {
  input: string;
  effects: FileEffect[];
  /** Where the standard output goes, if not where it went before. */
  output?: string;
}

/** A longer here-document is data, whose variables are not worth expanding. */
const longestExpanded = 100_000;

export function applyRedirections(redirections: readonly Redirection[], scope: Scope, input: string): Redirected {
  const result: Redirected = { input, effects: [] };
  for (const redirection of redirections) {
    if (redirection.type === 'HereDoc') {
      const { body, delimiter } = redirection;
      const isPlain = delimiter?.quoted || (body.text.length > longestExpanded && !MAY_SUBSTITUTE.test(body.text));
      result.input = isPlain || !body.parts ? body.text : expandDocument(body.parts, scope);
      continue;
    }
    const { target, operator, descriptor } = redirection;
    const [part] = target?.parts ?? [];
    if (!target || (operator.endsWith('&') && /^[\d-]+$/.test(target.value))) continue;
    if (operator === '<<<') result.input = expandText(target, scope);
    else if (operator === '<' && part?.type === 'ProcessSubstitution') result.input = substitute(part, scope);
    else
      for (const word of expandWord(target, scope)) {
        const kind = operator === '<' ? 'read' : /<>|>>/.test(operator) ? 'edit' : 'overwrite';
        const path = joinPath(scope.cwd, word);
        result.effects.push(...affect(scope, kind, word));
        if (kind === 'read') result.input = scope.walk.changed.has(path) ? UNKNOWN : (readSmallFile(path) ?? UNKNOWN);
        else if (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1) result.output = word;
      }
  }
  return result;
}
