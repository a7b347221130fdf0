import {
  isAlias,
  isMap,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { MiB } from '../../../system/limits.ts';
import { type Check, lineAt, TooLarge } from '../check.ts';
import { createSyntaxRule } from './syntax.ts';

interface Fault {
  offset: number;
  message: string;
  /** Where a `[…]` or `{…}` starts whose lines are indented too little. */
  flowStart?: number;
}

const mostMiB = 2;

export const validYaml: Check = () =>
  createSyntaxRule(mostMiB, (given, path) => {
    // Such a file, as in a Helm chart, is YAML only once it is filled in.
    if (/(?:^|\/)templates\//.test(path) && given.includes('{{')) return [];
    for (let text = given, parsed = 0; parsed <= 2 * mostMiB * MiB; parsed += text.length) {
      const fault = findFirstFault(text);
      if (!fault) return [];
      const indented = fault.flowStart === undefined ? undefined : indentFlow(text, fault.flowStart);
      if (!indented) return [{ line: lineAt(text, fault.offset), message: fault.message }];
      text = indented;
    }
    throw new TooLarge(`${mostMiB} MiB`);
  });

function findFirstFault(text: string): Fault | undefined {
  // An unknown tag is only a warning. The library's own test for repeated keys takes quadratic time.
  for (const { errors, contents } of parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false })) {
    const [error] = errors;
    const fault = error ? describeError(error, contents) : findFault(contents, new Set());
    if (fault) return fault;
  }
  return undefined;
}

function describeError({ code, message, pos: [offset] }: YAMLError, contents: Node | null): Fault {
  // What follows a colon may quote the file.
  const fault: Fault = { offset, message: `is not YAML: ${message.split(': ')[0]}` };
  if (code !== 'BAD_INDENT' || !message.startsWith('Flow ')) return fault;
  visit(contents, {
    Collection(_, { flow, range }) {
      if (flow && range && range[0] < offset) fault.flowStart = range[0];
      return flow ? visit.SKIP : undefined;
    },
  });
  return fault;
}

/**
 * Indents the lines inside a `[…]` or `{…}`. The standard requires that, but most parsers do not, so many files lack it.
 * Undefined if the bracket is never closed, or its lines are indented already.
 */
function indentFlow(text: string, start: number): string | undefined {
  let [end, depth] = [start, 0];
  for (const token of new Lexer().lex(text.slice(start))) {
    if (text.startsWith(token, end)) end += token.length;
    if (token === '[' || token === '{') depth++;
    if ((token !== ']' && token !== '}') || --depth > 0) continue;
    const lineStart = `\n${' '.repeat(Math.min(100, start - text.lastIndexOf('\n', start)))}`;
    const [first = '', ...others] = text.slice(start, end).split('\n');
    const inside = [first, ...others.map((line) => line.trimStart())].join(lineStart);
    return inside === text.slice(start, end) ? undefined : text.slice(0, start) + inside + text.slice(end);
  }
  return undefined;
}

/** The first repeated key, or alias with no anchor before it. */
function findFault(node: unknown, anchors: Set<string>): Fault | undefined {
  if (isAlias(node) && !anchors.has(node.source))
    return { offset: node.range?.[0] ?? 0, message: 'has an alias with no anchor before it' };
  if (!isScalar(node) && !isSeq(node) && !isMap(node)) return undefined;
  if (node.anchor) anchors.add(node.anchor);
  if (isScalar(node)) return undefined;
  const keys = new Set<unknown>();
  for (const item of node.items) {
    const [key, value] = isPair(item) ? [item.key, item.value] : [undefined, item];
    if (isMap(node) && isScalar(key) && key.source !== '<<') {
      // The versions 1.1 and 1.10 are one number, and two keys.
      const name = typeof key.value === 'string' ? `"${key.value}` : key.source;
      if (keys.has(name)) return { offset: key.range?.[0] ?? 0, message: `repeats the key "${key.source}"` };
      keys.add(name);
    }
    const fault = findFault(key, anchors) ?? findFault(value, anchors);
    if (fault) return fault;
  }
  return undefined;
}
