import type { Letter } from '../contracts/relay.ts';

const senderCharacters = 200;

export const envelopeStart = '<agenthooks_message ';

export function wrapLetter({ id, from, text }: Letter): string {
  const sender = escapeSender(from).replaceAll('"', '&quot;');
  return `${envelopeStart}id="${id}" from="${sender}">\n${escapeMarkup(text)}\n</agenthooks_message>`;
}

export function escapeSender(from: string): string {
  return escapeMarkup(from.slice(0, senderCharacters).toWellFormed());
}

export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
