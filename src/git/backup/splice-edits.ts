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
  let prefix = 0;
  while (prefix < shorter && base[prefix] === content[prefix]) prefix++;
  let suffix = 0;
  while (suffix < shorter && base[base.length - 1 - suffix] === content[content.length - 1 - suffix]) suffix++;
  return { content, start: Math.min(prefix, base.length - suffix), end: Math.max(prefix, base.length - suffix) };
}
