// Expands a word as Bash would. It first becomes a glob, in which whatever was quoted is escaped.
import { forEachChild, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { escapeGlob, expandBraces } from '../../system/glob.ts';
import { addPlaceholder, isKnown, UNKNOWN } from '../programs/words.ts';
import { PastLimit } from '../syntax/parse-script.ts';
import { expandGlob } from './expand-glob.ts';
import { expandParameter } from './expand-parameter.ts';
import { FIELD_BREAK, QUOTES, toText } from './marks.ts';
import { fork, readVariable, type Scope, spend } from './scope.ts';

/** The arguments that a word becomes. */
export function expandWord(word: Word, scope: Scope): string[] {
  spend(scope.walk, 1);
  if (!word.parts && !word.text.includes('~')) return [word.value];
  const pattern = toPattern(word, scope);
  const alternatives = expandBraces(pattern) ?? expandBraces(pattern.replace(/(?<!\\)\{\d+\.\.[\d.]+\}/g, UNKNOWN));
  if (!alternatives) throw new PastLimit('limit of 1,000 words from the braces of one word');
  const fields = alternatives
    .flatMap((each) => expandTilde(each, scope).split(FIELD_BREAK))
    .flatMap((field) => (field === '' ? [] : expandGlob(field.replaceAll(QUOTES, ''), scope)));
  spend(scope.walk, fields.length);
  const [only = ''] = fields;
  if (fields.length === 1 && isKnown(only) && only !== word.value && !scope.words.matched.has(only))
    scope.words.spellings.set(only, word.value);
  return fields;
}

/** The one text that a word becomes where nothing is split or matched, as in an assignment. */
export function expandText(word: Word, scope: Scope): string {
  return toText(expandTilde(toPattern(word, scope, true), scope));
}

export function expandDocument(parts: readonly WordPart[], scope: Scope): string {
  return toText(parts.map((part) => expandPart(part, scope, true)).join(''));
}

/** Drops line continuations from unquoted text, and splits it at spaces, which it has only inside a `${…}`. */
function readLiteral(text: string): string {
  return text.replace(/\\.| /gs, (found) => (found === ' ' ? FIELD_BREAK : found === '\\\n' ? '' : found));
}

function toPattern({ parts, text }: Word, scope: Scope, isWhole = false): string {
  if (!parts) return readLiteral(text);
  return parts.map((part) => expandPart(part, scope, isWhole && part.type !== 'Literal')).join('');
}

function expandTilde(pattern: string, scope: Scope): string {
  return pattern.replace(/(?<=^(?:\w{1,99}=)?)~([\w+-]*)(?=\/|$)/, (written, name) => {
    const variable = name === '' ? 'HOME' : name === '+' ? 'PWD' : name === '-' ? 'OLDPWD' : undefined;
    const value = variable && readVariable(scope, variable)?.[0];
    return value === undefined ? addPlaceholder(scope.words, { written }) : escapeGlob(value);
  });
}

function expandPart(part: WordPart, scope: Scope, isQuoted: boolean): string {
  const insert = (values: string[] | undefined): string => {
    const unknown = (): string => addPlaceholder(scope.words, { written: part.text });
    const texts = (values ?? [UNKNOWN]).map((value) => value.replaceAll(UNKNOWN, unknown));
    spend(scope.walk, texts.reduce((sum, text) => sum + text.length, 0) / 64);
    if (isQuoted)
      return texts.map((text) => QUOTES + escapeGlob(text)).join(part.text.includes('*') ? ' ' : FIELD_BREAK);
    return texts
      .join(' ')
      .replace(/[\\{},~]/g, '\\$&')
      .replace(/[ \t\n]+/g, FIELD_BREAK);
  };
  switch (part.type) {
    case 'Literal':
      return isQuoted ? escapeGlob(part.value) : readLiteral(part.text);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return QUOTES + escapeGlob(part.value);
    case 'DoubleQuoted':
    case 'LocaleString':
      return (
        (/^"\$(?:@|\{.*@\]?\})"$/.test(part.text) ? '' : QUOTES) +
        part.parts.map((inner) => expandPart(inner, scope, true)).join('')
      );
    case 'Glob':
      return part.text;
    // It is taken to match any name, as is one of zsh's qualifiers such as `*(.)`.
    case 'ExtendedGlob':
      return part.operator === '@' && part.pattern.includes('|') ? `{${part.pattern.replaceAll('|', ',')}}` : '*';
    case 'BraceExpansion':
      return part.parts ? `{${part.parts.map((inner) => expandPart(inner, scope, false)).join('')}}` : part.text;
    case 'SimpleExpansion':
      return insert(readVariable(scope, part.text.slice(1))?.slice(0, /[@*]/.test(part.text) ? undefined : 1));
    case 'ParameterExpansion': {
      const result = expandParameter(part, scope, (word) => expandTilde(toPattern(word, scope), scope));
      return typeof result !== 'string' ? insert(result) : isQuoted ? insert([toText(result)]) : result;
    }
    case 'CommandExpansion':
      return insert([substitute(part, scope).trimEnd()]);
    case 'ProcessSubstitution':
      substitute(part, scope);
      return '/dev/fd/63';
    default:
      forEachChild(part, (child) => scope.walk.visit(child, scope, ''));
      return insert(undefined);
  }
}

/** Walks the script of a `$(…)` or `<(…)`, and gives its output. */
export function substitute({ script, text }: Extract<SyntaxNode, { script: unknown }>, scope: Scope): string {
  const inner = fork(scope, { depth: scope.depth + 1, isCaptured: true });
  if (script && !script.errors?.length) return scope.walk.visit(script, inner, '');
  return scope.walk.visitText(text.replace(/^(?:`|.[({])|[`)}]$/g, ''), inner, '');
}
