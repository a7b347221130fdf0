// Parses a script within our limits, and makes what it can of syntax that Bash rejects but fish or zsh accept.
import { type ParsedScript, parse } from 'unbash';
import { limit, MiB } from '../../system/limits.ts';

/** Its message is a sentence for the agent. */
export class PastLimit extends Error {
  constructor(name: string) {
    super(`The command is past the ${name}, so it could not be checked.`);
  }
}

export const NESTING_LIMIT = 'shell nesting limit of 16 levels';
export const MAY_SUBSTITUTE = /`|\$(?:[(\\]|\{[\s|])/;

export function parseScript(source: string): ParsedScript {
  const [mostBytes, mostCommands] = [limit('shellBytes', 2 * MiB), limit('shellCommands', 200_000)];
  if (source.length > Math.min(mostBytes, mostCommands)) {
    const code = dropPlainDocuments(source);
    if (code.length > mostBytes || code.split(/[;&|\n(`]+/, mostCommands + 1).length > mostCommands)
      throw new PastLimit('size limit of 2 MiB or 200,000 commands');
  }
  return parse(source);
}

/** The sentence for an error that ended a walk. The parser itself recurses, and can exhaust the stack. */
export function describeFailure(error: unknown): string {
  return (error instanceof PastLimit ? error : new PastLimit(NESTING_LIMIT)).message;
}

/** Leaves out the here-documents that run nothing, which cost the parser little however long they are. */
function dropPlainDocuments(source: string): string {
  const opening = /(?<!<)<<-? *(['"\\]?)([\w-]+).{0,999}\n/g;
  let [code, position] = ['', 0];
  for (let found = opening.exec(source); found; found = opening.exec(source)) {
    const closing = new RegExp(`^\\t*${found[2]}$`, 'gm');
    closing.lastIndex = opening.lastIndex;
    const end = closing.exec(source)?.index;
    if (end === undefined) break;
    const isPlain = found[1] || !MAY_SUBSTITUTE.test(source.slice(opening.lastIndex, end));
    code += source.slice(position, isPlain ? opening.lastIndex : end);
    opening.lastIndex = position = end;
  }
  return code + source.slice(position);
}

/** The text after the token at which the parser gave up, if it did. */
export function findUnparsed({ errors = [], commands, pos, end }: ParsedScript, source: string): string | undefined {
  if (errors.some(({ message }) => message.includes('nesting depth'))) throw new PastLimit(NESTING_LIMIT);
  const parsedEnd = commands.at(-1)?.end ?? pos;
  const stop = errors.findLast((error) => error.pos >= parsedEnd && error.message.startsWith('unexpected token'));
  if (!stop) return undefined;
  const rest = source.slice(stop.pos, end);
  return stop.pos > pos ? rest : rest.replace(/^[;&|()]+|^\S+/, '');
}

const foreignSyntax =
  /('[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\))|[()]|&[!|]|(?<!\S)[{}](?![^\s;])|(?<=(?:^|[;\n])[ \t]{0,99})(?:if|while|else(?: if)?|case|function|for|do|done|then|fi)(?![^\s;])/gs;

/** Makes a plain list of a script's brackets and blocks, so that the commands in fish's `(…)` or zsh's `{ … }` show. */
export function flattenBlocks(source: string): string {
  return source.replace(foreignSyntax, (_, kept) => kept ?? '\n:\n').replace(/\n:\n[ \t]*(?=[;&|])/g, '\n:');
}
