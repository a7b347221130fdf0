const note =
  'A backslash has been put before every at sign above. It is no part of the text, so read and quote without it.';

/**
 * Puts a backslash before each `@`. Gemini attaches any file whose name holds what follows one, and has no switch for
 * that. It keeps the backslash, hence the note.
 */
export function escapeMentions(prompt: string): string {
  return prompt.includes('@') ? `${prompt.replaceAll('@', '\\@')}\n\n${note}` : prompt;
}
