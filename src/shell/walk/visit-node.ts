// Walks a script in the order in which it would run. Each function gives the output that it predicts.
import { type AndOr, forEachChild, type Pipeline, type SyntaxNode, type While } from 'unbash';
import type { Step } from '../effects/step.ts';
import { UNKNOWN } from '../programs/words.ts';
import { findUnparsed, flattenBlocks, NESTING_LIMIT, PastLimit, parseScript } from '../syntax/parse-script.ts';
import { expandText, expandWord, substitute } from './expand-word.ts';
import { predictFileTest } from './file-test.ts';
import { filterReads, hideReads, showsNoInput } from './filter-reads.ts';
import { applyRedirections } from './redirect.ts';
import { runCommand, runWords } from './run-command.ts';
import { fork, mergeBranches, type Scope, spend } from './scope.ts';

export function visitText(source: string, scope: Scope, input: string): string {
  let printed = '';
  for (let rest: string | undefined = source; rest; ) {
    spend(scope.walk, 100 + rest.length / 256);
    let script = parseScript(rest);
    if (findUnparsed(script, rest) !== undefined && rest === source) {
      rest = flattenBlocks(source);
      script = parseScript(rest);
    }
    printed += visitNode(script, scope, input);
    rest = findUnparsed(script, rest);
  }
  return printed;
}

export function visitNode(node: SyntaxNode, scope: Scope, input: string): string {
  if (scope.depth > scope.walk.maxDepth) throw new PastLimit(NESTING_LIMIT);
  spend(scope.walk, 0.25);
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return joinOutputs(node.commands.map((command) => visitNode(command, scope, input)));
    case 'Statement': {
      const printed = visitNode(node.command, node.background ? fork(scope, { isBackground: true }) : scope, input);
      recoverFromCd(scope);
      return printed;
    }
    case 'AndOr':
      return visitAndOr(node, scope, input);
    case 'Pipeline':
      return visitPipeline(node, scope, input);
    case 'Command':
      return runCommand(node, scope, input);
    case 'Subshell':
      return visitNode(node.body, fork(scope), input);
    case 'BraceGroup':
      return visitNode(node.body, scope, input);
    case 'Coproc':
      return visitNode(node.body, fork(scope, { isBackground: true }), '');
    case 'Redirected': {
      const redirected = applyRedirections(node.redirects, scope, input);
      if (redirected.effects.length > 0) runWords([], scope, '', redirected.effects);
      const printed = visitNode(node.command, scope, redirected.input);
      return redirected.output === undefined ? printed : '';
    }
    case 'Function':
      scope.functions.set(node.name.value, node.body);
      // fish's functions do not parse as such, and their bodies run on to the end of the script.
      return node.body.type === 'CompoundList' ? visitNode(node.body, scope, input) : '';
    case 'If': {
      const outcome = predictFileTest(node.clause, scope);
      for (const { clause } of [node, ...node.elif]) visitNode(clause, scope, input);
      const others = [...node.elif.map(({ then }) => then), node.else];
      return visitBranches([...(outcome === false ? [] : [node.then]), ...(outcome ? [] : others)], scope, input);
    }
    case 'Case':
      expandText(node.word, scope);
      return visitBranches([...node.items.map(({ body }) => body), undefined], scope, input);
    case 'For':
    case 'Select': {
      const values = node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? scope.variables.get('@') ?? [];
      const visitWith = (value: string): string => {
        scope.variables.set(node.name.value, [value]);
        return visitNode(node.body, scope, input);
      };
      return joinOutputs((values.length > 0 ? values : [UNKNOWN]).map(visitWith));
    }
    case 'While':
      return visitWhile(node, scope, input);
    case 'Word':
      return expandText(node, scope);
    case 'ArithmeticCommandExpansion':
    case 'CommandExpansion':
      return substitute(node, scope);
    default:
      forEachChild(node, (child) => visitNode(child, scope, input));
      return '';
  }
}

function joinOutputs(outputs: string[]): string {
  return outputs.filter(Boolean).join('\n');
}

/** After a `cd` that fails, the commands that do not depend on it run where the shell was. */
function recoverFromCd(scope: Scope): void {
  scope.cwd = scope.strandedIn ?? scope.cwd;
  scope.strandedIn = undefined;
}

/** A command is taken to succeed, so what follows `||` changes nothing for the rest, unless a `cd` is known to fail. */
function visitAndOr({ commands, operators }: AndOr, scope: Scope, input: string): string {
  let outcome: boolean | undefined;
  const outputs = commands.map((command, index) => {
    if (index > 0 && outcome === (operators[index - 1] === '||')) return '';
    outcome = index === 0 ? predictFileTest(command, scope) : undefined;
    if (operators[index - 1] !== '||') return visitNode(command, scope, input);
    const fallback = fork(scope);
    recoverFromCd(fallback);
    const printed = visitNode(command, fallback, input);
    const leaves =
      fallback.hasExited ||
      (command.type === 'Command' && /^(?:return|continue|break)$/.test(command.name?.value ?? ''));
    if (scope.strandedIn !== undefined) Object.assign(scope, leaves ? { strandedIn: undefined } : fallback);
    return printed;
  });
  // An `exit` after `&&` need not happen.
  scope.hasExited = false;
  return joinOutputs(outputs);
}

function visitPipeline({ commands }: Pipeline, scope: Scope, input: string): string {
  if (commands.length === 1) return visitNode(commands[0] as SyntaxNode, scope, input);
  const { steps } = scope.walk;
  const start = steps.length;
  const printed = commands.reduce(
    (text, command, index) =>
      visitNode(command, fork(scope, { isCaptured: index < commands.length - 1 || scope.isCaptured }), text),
    input,
  );
  const own = steps.slice(start);
  const onlyFilters = own.every(
    ({ program, effects }) => program !== 'curl' && effects.every(({ kind }) => kind === 'read'),
  );
  if (own.length > 0 && onlyFilters && showsNoInput(own.at(-1) as Step)) hideReads(own);
  else if (onlyFilters && own.length === commands.length && own.length <= 20) filterReads(own);
  return printed;
}

/** An undefined branch is the way past them all. */
function visitBranches(bodies: (SyntaxNode | undefined)[], scope: Scope, input: string): string {
  const branches = bodies.map(() => fork(scope));
  const outputs = bodies.map((body, index) => (body ? visitNode(body, branches[index] as Scope, input) : ''));
  mergeBranches(scope, branches);
  return joinOutputs(outputs);
}

/** A loop on `read` goes round once for each line, and any other once. */
function visitWhile({ clause, body }: While, scope: Scope, input: string): string {
  const command = clause.commands[0]?.command;
  const first = command?.type === 'AndOr' ? command.commands[0] : command;
  const lines = first?.type === 'Command' && first.name?.value === 'read' ? input.split(/[\n\0]/).filter(Boolean) : [];
  const visitWith = (line: string): string => {
    visitNode(clause, scope, line);
    return visitNode(body, scope, '');
  };
  return joinOutputs((lines.length > 0 && lines.length <= 1000 ? lines : [UNKNOWN]).map(visitWith));
}
