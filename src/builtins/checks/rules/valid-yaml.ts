import { isAlias, isMap, isPair, isScalar, isSeq, parseAllDocuments } from 'yaml';
import { type Check, lineAt } from '../check.ts';
import { createSyntaxRule } from './syntax.ts';

interface Fault {
  offset: number;
  message: string;
}

export const validYaml: Check = () =>
  createSyntaxRule(2, (text, path) => {
    // Such a file, as in a Helm chart, is YAML only once it is filled in.
    if (/(?:^|\/)templates\//.test(path) && text.includes('{{')) return [];
    // An unknown tag is only a warning. The library's own test for repeated keys takes quadratic time.
    for (const { errors, contents } of parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false })) {
      const [error] = errors;
      // What follows a colon may quote the file.
      const fault = error
        ? { offset: error.pos[0], message: `is not YAML: ${error.message.split(': ')[0]}` }
        : findFault(contents, new Set());
      if (fault) return [{ line: lineAt(text, fault.offset), message: fault.message }];
    }
    return [];
  });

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
      if (keys.has(key.value)) return { offset: key.range?.[0] ?? 0, message: `repeats the key "${key.source}"` };
      keys.add(key.value);
    }
    const fault = findFault(key, anchors) ?? findFault(value, anchors);
    if (fault) return fault;
  }
  return undefined;
}
