import { sha256 as digest } from '@noble/hashes/sha2.js';
import { remember } from './remember.ts';

const hashText = remember(64, (text): string => sha256(Buffer.from(text)));

/**
 * SHA-256 in hex, computed in JavaScript because starting node:crypto adds a quarter to a guard call. For bulk data,
 * use node:crypto.
 */
export function sha256(data: string | Uint8Array): string {
  return typeof data === 'string' ? hashText(data) : Buffer.from(digest(data)).toString('hex');
}

/** A file name for an id from outside, so that `../x`, `a/b` and `a-b` neither escape nor collide. */
export function hashedName(id: string): string {
  return sha256(id).slice(0, 32);
}
