import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';

export interface Problem {
  line: number;
  message: string;
}

export interface ParsedYaml {
  value: unknown;
  problems: Problem[];
  /** The line of the deepest part of this path that the file spells out. */
  lineOf(path: readonly PropertyKey[]): number;
}

const quoteHint = 'If this is text, put it in quotes.';
const causes: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'a tab cannot indent YAML. Use spaces.',
  DUPLICATE_KEY: 'this key is given twice. Rename or remove one.',
  BLOCK_AS_IMPLICIT_KEY:
    'a value that holds ": " needs quotes around it, and the keys of one hook need the same indentation.',
  TAG_RESOLVE_FAILED: 'YAML reads a leading "!" as a tag. Put the value in quotes.',
};

export function parseYaml(text: string): ParsedYaml {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  const documents = parseAllDocuments(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'silent' });
  const [document, extra] = [...documents].filter(
    ({ contents, errors }) => errors.length > 0 || (contents && !(isScalar(contents) && contents.value === null)),
  );
  if (!document) return { value: {}, problems: [], lineOf: () => 1 };
  const faults = [...findPasteFaults(text), ...findFaults(document)];
  if (extra) faults.push({ at: extra.range[0], message: 'a second YAML document starts here. Remove the "---".' });
  // Report only the first fault, since later ones mostly follow from it.
  const problems = faults.slice(0, 1).map(({ at, message }) => ({ line: lineAt(at), message }));
  const value: unknown = problems.length > 0 ? undefined : document.toJS({ maxAliasCount: 10_000 });
  return { value, problems, lineOf: (path) => lineAt(findOffset(document, path)) };
}

/** Finds what a merge, or copying from a web page or a chat, left in the text. YAML would only report the effects. */
function findPasteFaults(text: string): { at: number; message: string }[] {
  return [
    { at: text.search(/^<{7} /m), message: 'a merge conflict is still in the file.' },
    { at: text.search(/^```/m), message: 'a Markdown code fence (```) is not YAML. Remove it.' },
    {
      at: text.search(/^ *(-|[\w-]+: ?)?\u00a0/m),
      message: 'a no-break space (U+00A0) stands where YAML needs an ordinary one. Type it again.',
    },
  ].filter(({ at }) => at >= 0);
}

function findFaults(document: Document): { at: number; message: string }[] {
  const aliases: { at: number; message: string }[] = [];
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const message = `YAML reads *${alias.source} as an alias, and no anchor has that name. If it is a glob, put it in quotes: "*${alias.source}${alias.source.includes('{') ? '…' : ''}"`;
      aliases.push({ at: alias.range?.[0] ?? 0, message });
    },
  });
  const errors = [...document.errors, ...document.warnings].map((error) => ({
    at: error.pos[0],
    message: causes[error.code] ?? `${error.message}. ${quoteHint}`,
  }));
  return [...aliases, ...errors].sort((a, b) => a.at - b.at);
}

function findOffset(document: Document, path: readonly PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0];
  }
  return offset;
}
