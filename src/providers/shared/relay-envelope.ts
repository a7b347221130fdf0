import type { Letter } from '../contracts/relay.ts';

const senderCharacters = 200;
// The tags of our envelopes, and of those that agents put around them.
const envelopeTag =
  /<(?=[\s\p{Cf}/]*(?:agenthooks_message|codex_delegation|source_thread_id|system-reminder|task-notification|cross-session-message|hook_prompt|hook_context)|\s*\/\s*input\b)/giu;

export const envelopeStart = '<agenthooks_message ';

export function wrapLetter({ id, from, text }: Letter): string {
  const sender = escapeSender(from).replaceAll('"', '&quot;');
  return `${envelopeStart}id="${id}" from="${sender}">\n${escapeMarkup(text)}\n</agenthooks_message>`;
}

export function escapeSender(from: string): string {
  const sender = from.slice(0, senderCharacters).toWellFormed();
  return sender.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/**
 * Escapes only what could open or close an envelope, so that a model reads code as it is written. An `&` that already
 * starts an escape is escaped too, so that unescaping gives the text back exactly.
 */
export function escapeMarkup(text: string): string {
  return text.replace(/&(?=(?:amp|lt|gt);)/g, '&amp;').replace(envelopeTag, '&lt;');
}
