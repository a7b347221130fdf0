import { wrapLetter } from '../providers/shared/relay-envelope.ts';
import { findProvider } from '../providers/table.ts';
import type { Message } from './message.ts';

/**
 * The most text that one reply of a hook may carry. At 10,000 characters or bytes, providers cut it or swap it for the
 * path of a file.
 */
export const hookTextBytes = 9500;

/** The room for the words that go before a message on a stop. */
export const leadBytes = 200;

/** The message as a model of that provider gets it. Images that do not travel as attachments are named in it. */
export function renderEnvelope(
  { id, from, text, images }: Pick<Message, 'id' | 'from' | 'text' | 'images'>,
  provider: string,
  attachesImages = false,
): string {
  const paths = attachesImages ? [] : images.map((path) => `Image: ${path}`);
  const wrap = findProvider(provider)?.relay?.wrap ?? wrapLetter;
  return wrap({ id, from, text: [text, ...paths].join('\n') });
}

/** Whether a text of ours fits in one reply, with `leadBytes` to spare. */
export function fitsReply(text: string, provider: string): boolean {
  const envelope = renderEnvelope({ id: '', from: 'agenthooks', text, images: [] }, provider);
  return Buffer.byteLength(envelope) <= hookTextBytes - leadBytes;
}
