import { sha256 as digest } from '@noble/hashes/sha2.js';
import { KiB } from './limits.ts';

// A call hashes the same few paths many times, and the warm worker the same config on every call.
const remembered = new Map<string, string>();
const rememberedCount = 64;
const rememberedLength = 64 * KiB;

/** In JavaScript, because starting node:crypto adds a quarter to a guard call. For bulk data, use node:crypto. */
export function sha256(data: string | Uint8Array): string {
  if (typeof data !== 'string') return Buffer.from(digest(data)).toString('hex');
  const hash = remembered.get(data) ?? sha256(Buffer.from(data));
  if (remembered.size > rememberedCount) remembered.clear();
  if (data.length <= rememberedLength) remembered.set(data, hash);
  return hash;
}

/** A file name for an id from outside, so that `../x`, `a/b` and `a-b` neither escape nor collide. */
export function hashedName(id: string): string {
  return sha256(id).slice(0, 32);
}
