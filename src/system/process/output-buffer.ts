interface OutputBuffer {
  append(chunk: Buffer): void;
  text(): string;
}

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
      if (room > 0) head.push(chunk.subarray(0, room));
      if (chunk.length <= room) return;
      tail.push(chunk.subarray(room));
      tailBytes += chunk.length - room;
      while (tailBytes - (tail[0]?.length ?? 0) >= half) tailBytes -= tail.shift()?.length ?? half;
    },
    text() {
      if (total <= half * 2) return Buffer.concat([...head, ...tail]).toString();
      const end = Buffer.concat(tail).subarray(-half);
      return `${Buffer.concat(head)}\n[… ${total - half * 2} bytes left out …]\n${end}`;
    },
  };
}
