import { type Command, forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';
import { debugError } from '../system/debug.ts';
import { limit } from '../system/limits.ts';
import { getWords, type SimpleCommand, toSimpleCommand } from './simple-command.ts';
import {
  describeFailure,
  findUnparsed,
  flattenBlocks,
  MAY_SUBSTITUTE,
  NESTING_LIMIT,
  PastLimit,
  parseScript,
} from './syntax/parse-script.ts';
import { predictInput, predictOutput, predictSubstitution } from './syntax/streams.ts';
import { quoteWords, unwrapCommand } from './syntax/unwrap-command.ts';

/** `problem` names the limit past which the script went unread. `commands` may then be incomplete. */
export type ParsedCommands = { commands: SimpleCommand[]; problem?: string };

type Scope = { source: string; depth: number; input: string };

type Scan = ParsedCommands & {
  pending: [SyntaxNode, Scope][];
  /** Each script is parsed once: `eval "$(…)"` shows one twice, which would double the work at every level. */
  scripts: Set<string>;
  maxDepth: number;
  recoveries: number;
};

const MAX_RECOVERIES = 256;

/** Every simple command that a script holds, as it is written. They are not in the script's order. */
export function parseCommands(script: string): ParsedCommands {
  const maxDepth = limit('shellNesting', 16);
  const scan: Scan = { commands: [], pending: [], scripts: new Set(), maxDepth, recoveries: 0 };
  try {
    addScript(scan, script, 0);
    // A queue and not recursion: the tree of `1+1+…` is as deep as the text is long.
    for (let next = scan.pending.pop(); next; next = scan.pending.pop()) visit(scan, ...next);
  } catch (error) {
    debugError('parsing a shell command', error);
    scan.problem = describeFailure(error);
  }
  return { commands: scan.commands, problem: scan.problem };
}

function addScript(scan: Scan, source: string, depth: number): void {
  if (source === '' || scan.scripts.has(source)) return;
  scan.scripts.add(source);
  scan.pending.push([parseScript(source), { source, depth, input: '' }]);
}

function visit(scan: Scan, node: SyntaxNode, outer: Scope): void {
  let scope = outer;
  switch (node.type) {
    case 'Script':
      if (scope.depth > scan.maxDepth) {
        scan.problem = new PastLimit(NESTING_LIMIT).message;
        return;
      }
      scope = { ...scope, source: node.source ?? scope.source };
      recover(scan, node, scope);
      break;
    case 'CommandExpansion':
    case 'ArithmeticCommandExpansion':
    case 'ProcessSubstitution':
      scope = { ...scope, depth: scope.depth + 1 };
      break;
    case 'Pipeline':
      if (node.prefixes.some(({ type }) => type === 'Time')) scan.commands.push({ program: 'time', args: [] });
      for (const command of node.commands) {
        scan.pending.push([command, scope]);
        scope = { ...scope, input: predictOutput(command, scope.input) };
      }
      return;
    case 'Redirected':
      scope = { ...scope, input: predictInput(node.redirects, scope.input) };
      break;
    case 'Command':
      visitCommand(scan, node, scope);
      break;
    case 'HereDocBody':
      if (!MAY_SUBSTITUTE.test(node.text)) return;
  }
  forEachChild(node, (child) => scan.pending.push([child, scope]));
}

function visitCommand(scan: Scan, node: Command, scope: Scope): void {
  const words = getWords(node);
  addCommand(scan, words, { ...scope, input: predictInput(node.redirects, scope.input) }, 0);
  const produced = predictSubstitution(node.name);
  if (produced) addScript(scan, `${produced} ${quoteWords(words.slice(1))}`, scope.depth + 1);
}

function addCommand(scan: Scan, words: string[], scope: Scope, wrappers: number): void {
  if (words.length === 0) return;
  if (wrappers > scan.maxDepth) {
    scan.problem = new PastLimit(NESTING_LIMIT).message;
    return;
  }
  const command = toSimpleCommand(words);
  scan.commands.push(command);
  for (const wrapped of unwrapCommand(command, scope.input)) {
    if (typeof wrapped === 'string') addScript(scan, wrapped, scope.depth + 1);
    else addCommand(scan, wrapped, scope, wrappers + 1);
  }
}

/**
 * Queues what follows a syntax error as a new script. The parser stops at a token that Bash rejects, but zsh may accept
 * it and run the rest.
 */
function recover(scan: Scan, script: ParsedScript, { source, depth }: Scope): void {
  if (!script.errors?.length) return;
  if (++scan.recoveries > MAX_RECOVERIES) throw new PastLimit(NESTING_LIMIT);
  addScript(scan, findUnparsed(script, source) ?? '', depth);
  if (scan.recoveries === 1) addScript(scan, flattenBlocks(source.slice(script.pos, script.end)), depth);
}
