// File contents are stored in chunks, each of them once. So a file of any size takes little memory.
import type { Store } from '../store/store.ts';
import { MiB } from '../system/limits.ts';

export const chunkBytes = MiB;

let crc32: ((data: string | Uint8Array) => number) | undefined;

/**
 * A CRC-32, which shows damage and finds candidates for reuse. Those are compared byte for byte, so no cryptographic
 * hash is needed, and starting node:crypto would slow a commit.
 */
export function checksumOf(data: string | Uint8Array): number {
  crc32 ??= process.getBuiltinModule('node:zlib').crc32;
  return crc32(data);
}

/** Stores a chunk unless the same bytes are there already, and returns its number. */
export function storeChunk(store: Store, bytes: Uint8Array): number {
  const checksum = checksumOf(bytes);
  const sql = 'SELECT number FROM chunks WHERE checksum = ? AND bytes = ?';
  const known = store.get<{ number: number }>(sql, checksum, bytes);
  if (known) return known.number;
  // Read the number separately, because RETURNING builds a temporary table for each row.
  store.run('INSERT INTO chunks VALUES (NULL, ?, ?)', checksum, bytes);
  return Number(store.get<{ number: number }>('SELECT last_insert_rowid() AS number')?.number);
}

/** A chunk's bytes. Undefined if it is missing or damaged. */
export function readChunk(store: Store, number: number): Uint8Array | undefined {
  const row = store.get<{ checksum: number; bytes: unknown }>(
    'SELECT checksum, bytes FROM chunks WHERE number = ?',
    number,
  );
  return row?.bytes instanceof Uint8Array && checksumOf(row.bytes) === row.checksum ? row.bytes : undefined;
}
