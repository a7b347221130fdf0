// Text by the columns that it takes on a terminal. It must hold no control characters.

// Emoji, and the wide blocks of East Asian scripts.
const wide =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;

let segmenter: Intl.Segmenter | undefined;

export function measureWidth(text: string): number {
  return splitCharacters(text).reduce((sum, character) => sum + measureCharacter(character), 0);
}

export function cutEnd(text: string, columns: number): string {
  return text.length * 2 <= columns ? text : keepFirst(splitCharacters(text), columns).join('');
}

export function cutStart(text: string, columns: number): string {
  return keepFirst(splitCharacters(text).reverse(), columns).reverse().join('');
}

/** As many characters as fit, and then an ellipsis if those are not all. */
function keepFirst(characters: string[], columns: number): string[] {
  let [used, fitting] = [0, 0];
  for (const character of characters) {
    used += measureCharacter(character);
    if (used > columns) return columns > 0 ? [...characters.slice(0, fitting), '…'] : [];
    if (used < columns) fitting++;
  }
  return characters;
}

function splitCharacters(text: string): string[] {
  if (/^[ -~└…]*$/.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function measureCharacter(character: string): number {
  return wide.test(character) ? 2 : 1;
}
