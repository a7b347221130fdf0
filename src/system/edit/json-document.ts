import { type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { displayPath } from '../paths.ts';
import type { PlannedFiles, UndoNotes } from './planned-files.ts';

/** Someone else's JSON file, being edited as text so that all we do not touch stays as it is. */
export interface JsonDocument {
  path: string;
  text: string;
  undo: UndoNotes;
  /** Whether the program that owns the file allows comments in it. */
  comments: boolean;
}

const emptyDocument = '{}\n';
// The undo notes have a key for each container that was empty before our edit: its path, as JSON. This is the root's.
const rootKey = JSON.stringify([]);

/**
 * Plans an edit of a JSON file. A missing or blank file reads as `{}`, and goes back to what it was when nothing is
 * left in it.
 */
export function editJsonFile(
  files: PlannedFiles,
  path: string,
  change: (document: JsonDocument) => void,
  comments = false,
): void {
  files.edit(path, (original, undo) => {
    const mark = original?.startsWith('\uFEFF') ? '\uFEFF' : '';
    const body = original?.slice(mark.length) ?? '';
    const isBlank = body.trim() === '';
    const start = isBlank ? emptyDocument : body;
    const document = { path, text: start, undo, comments };
    change(document);
    if (document.text === start) return original;
    if (isBlank) {
      delete undo[rootKey];
      if (original !== undefined) undo.blank = body;
    }
    if (document.text.trim() !== '{}' || rootKey in undo) return mark + document.text;
    return undo.blank === undefined ? undefined : mark + undo.blank;
  });
}

export function parseDocument({ path, text, comments }: JsonDocument): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: !comments, allowTrailingComma: false });
  const [error] = errors;
  if (!error && root?.type === 'object') return root;
  const line = text.slice(0, error?.offset ?? 0).split('\n').length;
  throw new Error(
    `${displayPath(path)}:${line}: ${error ? describeParseError(error, text) : 'expected a JSON object'}. The file is left as it is.`,
  );
}

/** Finds the node at a path. Of two equal keys the last counts, as it does for the programs that read the file. */
export function findNode(document: JsonDocument, path: JSONPath): Node | undefined {
  let node: Node | undefined = parseDocument(document);
  for (const step of path) {
    if (typeof step === 'number') node = node?.type === 'array' ? node.children?.[step] : undefined;
    else
      node = node?.children?.findLast(({ type, children }) => type === 'property' && children?.[0]?.value === step)
        ?.children?.[1];
  }
  return node;
}

function describeParseError({ error, offset }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return 'a comment, which the program that reads this file does not allow';
  if (/^[\]}]/.test(text.slice(offset)) && text.slice(0, offset).trimEnd().endsWith(','))
    return 'a trailing comma, which JSON does not allow';
  if (text.startsWith('<<<<<<<', offset)) return 'a merge conflict is still in the file';
  return `not valid JSON (${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`;
}
