// Node ends a snapshot with a code cache for each of its built-in modules, and copies them all at every start. Two
// thirds are never used, and dropping them saves a guard 5% of its time and 5 MB. Node has no option for that.
// A module without a cache still loads, only more slowly. So does a worker thread, which a module hook might start.
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

interface CodeCache {
  id: string;
  /** The whole entry: the id's length, the id, the cache's length, and the cache. */
  bytes: Buffer;
}

const unusedModules = /^(internal\/)?(bootstrap|cluster|debugger|deps\/v8|http2|main|quic|test_runner)(\/|$)/;
const lengthBytes = 8;
const snapshotMagic = 0x143da19;

/** Shortens the list of caches in a packed executable, in place. `entry` is the script that its snapshot was made from. */
export async function trimCodeCaches(executable: string, entry: string): Promise<void> {
  const found = findCodeCaches(readFileSync(executable), entry);
  if (!found) {
    console.warn("This Node's snapshot has an unknown layout, so the executable keeps all of its code caches.");
    return;
  }
  const loaded = await listModulesInSnapshot(dirname(entry));
  const kept = found.caches.filter(({ id }) => !loaded.has(id) && !unusedModules.test(id));
  // Node reads as many entries as the count says, and never looks at what follows them.
  const list = Buffer.concat([encodeLength(kept.length), ...kept.map(({ bytes }) => bytes)]);
  const descriptor = openSync(executable, 'r+');
  writeSync(descriptor, list, 0, list.length, found.position);
  closeSync(descriptor);
}

/** The built-in modules that our snapshot holds already, and that are therefore never compiled again. */
async function listModulesInSnapshot(cwd: string): Promise<Set<string>> {
  writeFileSync(join(cwd, 'list.cjs'), "require('v8'); require('fs').writeSync(1, process.moduleLoadList.join());");
  const { stdout } = await execa(process.execPath, ['--build-snapshot', 'list.cjs'], { cwd });
  return new Set(stdout.match(/(?<=NativeModule )[^,]+/g));
}

/** The file holds the entry's path, and then the snapshot, each after its length. The list runs to the snapshot's end. */
function findCodeCaches(file: Buffer, entry: string): { position: number; caches: CodeCache[] } | undefined {
  const heading = Buffer.concat([encodeLength(Buffer.byteLength(entry)), Buffer.from(entry)]);
  const headingAt = file.indexOf(heading);
  const start = headingAt + heading.length + lengthBytes;
  if (headingAt < 0 || file.readUInt32LE(start) !== snapshotMagic) return undefined;
  const snapshot = file.subarray(start, start + readLength(file, start - lengthBytes));
  for (let offset = 0; offset < snapshot.length; offset++) {
    const caches = readCodeCaches(snapshot, offset);
    if (caches) return { position: start + offset, caches };
  }
  return undefined;
}

/** Undefined unless a count and just that many entries fill the rest of the snapshot. */
function readCodeCaches(snapshot: Buffer, start: number): CodeCache[] | undefined {
  const count = readLength(snapshot, start);
  if (count < 100 || count > 10_000) return undefined;
  const caches: CodeCache[] = [];
  let offset = start + lengthBytes;
  while (caches.length < count) {
    const idEnd = offset + lengthBytes + readLength(snapshot, offset);
    const end = idEnd + lengthBytes + readLength(snapshot, idEnd);
    if (end > snapshot.length) return undefined;
    caches.push({
      id: snapshot.toString('latin1', offset + lengthBytes, idEnd),
      bytes: snapshot.subarray(offset, end),
    });
    offset = end;
  }
  return offset === snapshot.length ? caches : undefined;
}

function readLength(buffer: Buffer, offset: number): number {
  const isValid = offset + lengthBytes <= buffer.length && buffer.readUInt32LE(offset + 4) === 0;
  return isValid ? buffer.readUInt32LE(offset) : Number.POSITIVE_INFINITY;
}

function encodeLength(length: number): Buffer {
  const buffer = Buffer.alloc(lengthBytes);
  buffer.writeUInt32LE(length);
  return buffer;
}
