export function joinParagraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

/** A verdict's `output`, for a provider that takes only text in place of a tool's result. */
export function outputAsText(output: unknown): string {
  return typeof output === 'string' ? output : JSON.stringify(output);
}

/** The same, for one that takes it as the reason for a block. Codex drops a block whose reason is empty. */
export function outputAsReason(output: unknown): string {
  return outputAsText(output).trim() || '(no output)';
}
