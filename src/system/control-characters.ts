// A text from outside, such as a file's name or a tool's output, must not be able to drive the terminal that shows it.

/** Control characters but for the newline and the tab, and those that reverse the order of a line. */
const unsafe = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: each code starts with the escape character.
const anyColor = /(\x1b\[[\d;:]*m)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above.
const ownColor = /(\x1b\[(?:2|22|3[12369])m)/;
// What tools print around colours and progress bars: erasing the line, moving within it, hiding the cursor, and links.
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above.
const decoration = /\x1b(?:\[\d*[GK]|\[\?25[hl]|\(B|\]8;[^\x07\x1b]*(?:\x07|\x1b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above.
const lineEnd = /\r+((?:\x1b\[[\d;:]*m)*\n)?/g;

/** Spells out each character that a terminal would act on, as `\x1b` or `\u202e`. */
export function showControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(unsafe, spellOut);
}

/** The same, for a name, in which a newline or a tab would pass for our own layout. */
export function showControlsInName(name: string): string {
  return name.replace(/[\r\n\t]/g, spellOut).replace(unsafe, spellOut);
}

/** The same, for our own lines on a terminal, which keep the few colours that we paint with. */
export function showControlsInPainted(text: string): string {
  return mapAround(ownColor, text, (color) => color);
}

/** The same, for what a program printed. Its colours stay or go, and a line that it drew again starts a new one. */
export function showControlsInOutput(output: string, keepsColor: boolean): string {
  const lines = output.replace(decoration, '').replace(lineEnd, (_, end = '\n') => end);
  return mapAround(anyColor, lines, (color) => (keepsColor ? color : ''));
}

/** JSON with the same value, in which the controls that `JSON.stringify` leaves are escaped too. */
export function toSafeJson(value: unknown): string {
  return JSON.stringify(value).replace(unsafe, (character) => `\\u${toHex(character, 4)}`);
}

function mapAround(color: RegExp, text: string, mapColor: (code: string) => string): string {
  return text
    .split(color)
    .map((part, index) => (index % 2 ? mapColor(part) : showControls(part)))
    .join('');
}

function spellOut(character: string): string {
  return character > '\xff' ? `\\u${toHex(character, 4)}` : `\\x${toHex(character, 2)}`;
}

function toHex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, '0');
}
