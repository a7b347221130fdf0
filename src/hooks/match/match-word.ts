/** Matches a word, where `*` is any text and `\*` is itself. By hand, since a regular expression could backtrack for minutes. */
export function matchesWord(pattern: string, word: string): boolean {
  if (!pattern.includes('*')) return pattern === word;

  const [first = '', ...middle] = pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll('\\*', '*'));
  const last = middle.pop();
  if (last === undefined) return first === word;
  if (!word.startsWith(first)) return false;

  let position = first.length;
  for (const piece of middle) {
    const found = word.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return word.length - last.length >= position && word.endsWith(last);
}

/** Matches a word that may be a path, where `./build` and `build/` are both `build`. */
export function matchesOperand(pattern: string, word: string): boolean {
  return matchesWord(pattern, word) || matchesWord(trimPath(pattern), trimPath(word));
}

function trimPath(path: string): string {
  return path.replace(/^\.\/(?=[^*])|(?<=.)\/$/g, '');
}
