// Predicts the text that flows through pipes and redirections, so that `echo 'rm -rf x' | sh` shows its command.
import type { Redirection, SyntaxNode, Word } from 'unbash';
import { isOption } from '../read-option.ts';
import { getWords, type SimpleCommand, toSimpleCommand } from '../simple-command.ts';

/** The text on a command's standard input: its here-document or here-string, or else what it inherits. */
export function predictInput(redirects: readonly Redirection[], inherited: string): string {
  const source = redirects.findLast(({ operator }) => operator.startsWith('<<') || operator === '<');
  if (!source) return inherited;
  if (source.type === 'HereString') return source.target?.value ?? '';
  if (source.type === 'Redirect') return predictSubstitution(source.target);
  return source.delimiter?.quoted ? source.body.text : source.body.text.replace(/\\([$`\\])/g, '$1');
}

/** What a word that is a lone `$(…)` or `<(…)` yields. */
export function predictSubstitution(word: Word | undefined): string {
  let parts = word?.parts;
  if (parts?.length === 1 && parts[0]?.type === 'DoubleQuoted') parts = parts[0].parts;
  const part = parts?.length === 1 ? parts[0] : undefined;
  return part && 'script' in part && part.script ? predictOutput(part.script, '') : '';
}

/** What a command prints, as far as the script itself spells that out. */
export function predictOutput(node: SyntaxNode, input: string): string {
  switch (node.type) {
    case 'Command':
      return predictPrinted(toSimpleCommand(getWords(node)), predictInput(node.redirects, input));
    case 'Statement':
      return predictOutput(node.command, input);
    case 'Subshell':
    case 'BraceGroup':
      return predictOutput(node.body, input);
    case 'Script':
    case 'CompoundList':
    case 'AndOr':
      return node.commands.map((command, index) => predictOutput(command, index === 0 ? input : '')).join('\n');
    default:
      return '';
  }
}

export function predictPrinted({ program, args }: SimpleCommand, input: string): string {
  switch (program) {
    case 'echo':
      return expandEscapes(args.join(' ').replace(/^(?:-[neE]+ ){1,3}/, ''));
    case 'printf':
      return predictFormatted(args[0] === '--' ? args.slice(1) : args);
    case 'cat':
    case 'tee':
      return input;
    case 'which':
    case 'command':
      return args.find((word) => !isOption(word)) ?? '';
    default:
      return '';
  }
}

/** What `printf` prints. It repeats its format for values that are left over; a line for each is close enough. */
function predictFormatted([format = '', ...values]: string[]): string {
  let used = 0;
  const text = format.replace(/%[sbq]/g, () => values[used++] ?? '');
  return expandEscapes([text, ...values.slice(used)].join('\n'));
}

function expandEscapes(text: string): string {
  return text.replaceAll('\\n', '\n').replaceAll('\\t', '\t').replaceAll('\\0', '\n');
}
