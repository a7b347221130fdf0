interface OutputBuffer {
  append(chunk: Buffer): void;
  text(): string;
}

const longestWord = 1024;
const partsWords = (byte: number): boolean => ' \t\n"\''.includes(String.fromCharCode(byte));

/** Keeps the start and the end of an output of any size, and says how much lay between them. */
export function createOutputBuffer(limitBytes: number): OutputBuffer {
  const half = Math.floor(limitBytes / 2);
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  let total = 0;
  let tailBytes = 0;
  return {
    append(chunk) {
      const room = Math.max(0, half - total);
      total += chunk.length;
      if (room > 0) head.push(Buffer.from(chunk.subarray(0, room)));
      if (chunk.length <= room) return;
      tail.push(Buffer.from(chunk.subarray(room)));
      tailBytes += chunk.length - room;
      while (tailBytes - (tail[0]?.length ?? 0) >= half) tailBytes -= tail.shift()?.length ?? half;
    },
    text() {
      if (total <= half * 2) return Buffer.concat([...head, ...tail]).toString();
      // A word that a cut falls in goes whole, since masking would not recognise a part of a secret.
      const [start, end] = [Buffer.concat(head), Buffer.concat(tail).subarray(-half)];
      const before = Math.max(0, start.subarray(-longestWord).toReversed().findIndex(partsWords));
      const after = Math.max(0, end.subarray(0, longestWord).findIndex(partsWords));
      const marker = `[… ${total - half * 2 + before + after} bytes left out …]`;
      return `${start.subarray(0, half - before)}\n${marker}\n${end.subarray(after)}`;
    },
  };
}
