import { sha256 as digest } from '@noble/hashes/sha2.js';

/** In JavaScript, because starting node:crypto adds a quarter to a guard call. For bulk data, use node:crypto. */
export function sha256(data: string | Uint8Array): string {
  return Buffer.from(digest(typeof data === 'string' ? Buffer.from(data) : data)).toString('hex');
}

/** A file name for an id from outside, so that `../x`, `a/b` and `a-b` neither escape nor collide. */
export function hashedName(id: string): string {
  return sha256(id).slice(0, 32);
}
