/**
 * The merge of two versions of a text, where all the edits of one lie above all the edits of the other with a whole
 * unchanged line between. That is the common case, and saves a git process per file. Undefined for any other.
 */
export function spliceDistantEdits(base: Buffer, one: Buffer, other: Buffer): Buffer | undefined {
  if ([base, one, other].some((content) => content.includes(0))) return undefined;
  const [first, second] = [findEditedSpan(base, one), findEditedSpan(base, other)];
  const [upper, lower] = first.start <= second.start ? [first, second] : [second, first];
  const between = base.subarray(upper.end, lower.start);
  if (between.indexOf('\n') === between.lastIndexOf('\n')) return undefined;
  const cutInUpper = upper.content.length - (base.length - upper.end);
  return Buffer.concat([upper.content.subarray(0, cutInUpper), lower.content.subarray(upper.end)]);
}

/** The part of `base` that holds all the edits. In repeated text, it covers each place where one could have been. */
function findEditedSpan(base: Buffer, content: Buffer) {
  const shorter = Math.min(base.length, content.length);
  const prefix = findLongest(shorter, (length) => base.compare(content, 0, length, 0, length) === 0);
  const suffix = findLongest(shorter, (length) => last(base, length).equals(last(content, length)));
  return { content, start: Math.min(prefix, base.length - suffix), end: Math.max(prefix, base.length - suffix) };
}

function last(bytes: Buffer, length: number): Buffer {
  return bytes.subarray(bytes.length - length);
}

/** The greatest length that passes, by bisection. A loop over the bytes is slow in a process that has just started. */
function findLongest(most: number, passes: (length: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
