// Approvals are found by a file's text, and an event parses no YAML. So `examples` are cut out of the text, by their
// indentation, before it is hashed. `checkExamplesStandAlone` makes sure that what is approved loses nothing else by that.

/** The text without each `hooks.<name>.examples`, and without a hook, or `hooks`, that has nothing else. */
export function dropExamples(text: string): string {
  return text.includes('examples:') ? dropEntries(`\n${text}`, ['hooks:', '[^\\s#]', 'examples:']).slice(1) : text;
}

/** `block` is the lines of a map, each after its line break. `path` has a pattern for the start of a line at each depth. */
function dropEntries(block: string, [start, ...path]: string[]): string {
  const indent = /\n( *)[^\s#]/.exec(block)?.[1] ?? '';
  const entry = `((?<!\\n)\\n+${indent}${start}.*)((?:(?:\\n *(?:#.*)?)*\\n${indent} +\\S.*)*)`;
  return block.replace(new RegExp(entry, 'g'), (whole, head: string, body: string) => {
    if (path.length === 0) return '';
    // Inside braces, a line may hold several keys.
    if (!body || /^[^#]*\{/.test(head)) return whole;
    const rest = dropEntries(body, path);
    return rest && head + rest;
  });
}
