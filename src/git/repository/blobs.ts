import { git } from '../run-git.ts';

/** Reads blobs by id with one git process. Those that are missing, or lie past `maxBytes` in all, are left out. */
export function readBlobs(root: string, ids: readonly string[], maxBytes: number): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  if (ids.length === 0) return contents;
  const output = git(['cat-file', '--batch'], { cwd: root, input: `${ids.join('\n')}\n`, maxBytes });
  for (let start = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', start)) {
    const [id = '', , size] = output.toString('latin1', start, end).split(' ');
    start = end + Number(size ?? -1) + 2;
    if (size && start <= output.length) contents.set(id, output.subarray(end + 1, start - 1));
  }
  return contents;
}
