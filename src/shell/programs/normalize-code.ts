// Prepares an inline program, so that one pattern finds its file calls whatever its language.
const stringOrComment =
  /"""[\s\S]*?(?:"""|$)|'{3}[\s\S]*?(?:'{3}|$)|"(?:\\.|[^"\\\n]){0,9999}"|'(?:\\.|[^'\\\n]){0,9999}'|`[^`$]*`|^[ \t]*(?:#|\/\/)[^\n]*/g;
const perlOpen =
  /\bopen[ (]+(?:my )?\$?\w+ ?, ?(['"])(\+?[<>]{0,2}) ?(?:(?::[^'"]{0,30})?\1 ?, ?['"])?([^'"\n]{1,999})['"]/g;
const bareCall =
  /\b(unlink|rmtree|remove_tree|rm_rf?|rm_f|read|readlines|write|delete|system) +(['"][^'"\n]{1,999}['"])/g;
const home =
  /\b(?:(?:pathlib\.)?Path\.home\(\) ?\/|(?:os|require\(['"]os['"]\))\.homedir\(\) ?\+) ?(['"])\/?([^'"\n]{1,999})\1/g;

/** Spells each call as `name('path', …)`. `args` are the program's own arguments. */
export function normalizeCode(program: string, code: string, args: readonly string[]): string {
  const common = code
    .replace(home, "'~/$2'")
    .replace(/\b(?:sys|process)\.argv\[(\d)\]/g, (text, position) => {
      const word = args[Number(position) - 1];
      return word && !/['"]/.test(word) ? `'${word}'` : text;
    })
    .replace(
      /(?<=\()require\((?=['"][^'"\n]{1,999}\.json['"]\)\))|^require\((?=['"][^'"\n]{1,999}\.json['"]\)[.\w]*$)/g,
      'readFile(',
    );
  if (program !== 'perl' && program !== 'ruby') return common;
  const toMode = (sign: string): string => (sign === '>' ? 'w' : /[>+]/.test(sign) ? 'a' : 'r');
  return common
    .replace(perlOpen, (_, _quote, sign: string, path: string) => `open('${path}', '${toMode(sign)}')`)
    .replace(/\bglob[ (]+(['"][^'"\n]{1,999}['"])/g, '$1')
    .replace(bareCall, '$1($2)');
}

/** Whether a position is inside a string or a comment, as is the code that a program writes to a file. */
export function createQuoteTest(code: string): (position: number) => boolean {
  const isInside = new Uint8Array(code.length);
  for (const { 0: text, index } of code.matchAll(stringOrComment)) {
    // A Python f-string can hold calls.
    if (code[index - 1] !== 'f') isInside.fill(1, index + 1, index + text.length);
  }
  return (position) => isInside[position] === 1;
}
