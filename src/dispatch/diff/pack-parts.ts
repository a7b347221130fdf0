// Fits the files' patches into parts of a given size.
import type { FilePatch } from './read-patches.ts';

export interface PackedPart {
  files: string[];
  patch: string;
}

/** Fills parts in the order given. A file goes whole or not at all, though a long one spans several parts. */
export function packParts(
  patches: readonly FilePatch[],
  partBytes: number,
  maxParts: number,
): { parts: PackedPart[]; unsent: string[] } {
  const parts: (PackedPart & { bytes: number })[] = [];
  const unsent: string[] = [];
  for (const { path, text } of patches) {
    const bytes = Buffer.byteLength(text ?? '');
    const roomy = (parts.length < maxParts ? parts.slice(-1) : parts).find((part) => part.bytes + bytes <= partBytes);
    if (text && roomy) {
      roomy.files.push(path);
      roomy.patch += text;
      roomy.bytes += bytes;
      continue;
    }
    const free = maxParts - parts.length;
    const pieces = text && bytes <= free * partBytes ? splitPatch(text, partBytes) : [];
    if (pieces.length === 0 || pieces.length > free) unsent.push(path);
    else {
      // A piece may end inside a line, so only the last has room for other files.
      const measure = (patch: string, index: number): number =>
        index === pieces.length - 1 ? Buffer.byteLength(patch) : partBytes;
      parts.push(...pieces.map((patch, index) => ({ files: [path], patch, bytes: measure(patch, index) })));
    }
  }
  return { parts: parts.map(({ files, patch }) => ({ files, patch })), unsent };
}

/** Cuts one file's patch between lines. Each piece starts with the file's header, and says at which line it goes on. */
function splitPatch(text: string, partBytes: number): string[] {
  if (Buffer.byteLength(text) <= partBytes) return [text];
  const header = text.slice(0, text.indexOf('\n@@') + 1);
  // A line too long for a part is cut too. A character takes at most four bytes.
  const stretches = new RegExp(`[^\\n]{1,${Math.ceil(partBytes / 8)}}\\n?|\\n`, 'gu');
  const pieces: string[] = [];
  let [piece, bytes, oldLine, newLine] = [header, Buffer.byteLength(header), 0, 0];
  for (const line of text.slice(header.length).split(/(?<=\n)/)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
    for (const stretch of line.match(stretches) ?? []) {
      if (bytes + Buffer.byteLength(stretch) > partBytes) {
        pieces.push(piece);
        piece = hunk ? header : `${header}@@ -${oldLine} +${newLine} @@ (continued)\n`;
        bytes = Buffer.byteLength(piece);
      }
      piece += stretch;
      bytes += Buffer.byteLength(stretch);
    }
    if (/^[ -]/.test(line)) oldLine++;
    if (/^[ +]/.test(line)) newLine++;
  }
  return [...pieces, piece];
}
