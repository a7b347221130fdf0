/** Every path that an `apply_patch` envelope adds, changes, moves or deletes. */
export function listPatchPaths(patch: string): string[] {
  const paths: string[] = [];
  let inUpdate = false;
  for (const line of patch.split('\n')) {
    // Headers may be indented, except inside an update, where a leading space marks a line of the file.
    const header = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s.exec(
      inUpdate ? line.trimEnd() : line.trim(),
    );
    if (!header?.[2]) continue;
    inUpdate = header[1] === 'Update File' || header[1] === 'Move to';
    paths.push(header[2].trim());
  }
  return [...new Set(paths)];
}
